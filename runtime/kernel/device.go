package kernel

import (
	"fmt"
	"go/token"
	"go/types"
	"iter"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// What a kernel on a GPU shares with the host. The header declares these too.
type (
	// DeviceState is in device memory, and begins as zeros.
	DeviceState struct{ Earliest, Printed, Failures uint64 }

	// DeviceReport is in pinned memory, where the host watches it.
	DeviceReport struct {
		// Failed is set once there are Failures, and Posted once the Mailbox is full.
		Failed, Posted uint64
		// Failures has each that was the earliest so far when it happened, while there is room.
		Failures [256]DeviceFailure
		Mailbox  [maxSharedValue]byte
	}

	// DeviceFailure is a site at which an iteration stopped.
	DeviceFailure struct {
		// Order is the launch's serial number shifted by SerialShift, and the iteration.
		Order, Site uint64
		Operands    [MaxOperands]uint64
	}

	// DeviceLaunch comes before a kernel's arguments.
	DeviceLaunch struct {
		State, Report, Printed, Workspace, Scratch uintptr
		ScratchEach, Serial, Concurrency           uint64
		Begin, End                                 int
	}
)

const (
	// SerialShift leaves a launch's serial number 16 bits.
	SerialShift = 48
	// PrintedWords is the room for what one launch prints.
	PrintedWords = 2 << 20
	// WorkspaceHeader is the bytes of a workspace that come before the blocks' cells, and must begin as zeros.
	WorkspaceHeader = 256
	// Unreachable marks a View's pointer for a guarded kernel.
	Unreachable = 1 << 63
	// MaxInlineWords is the most arguments that fit in a launch's own 4 KiB.
	MaxInlineWords = 480

	maxSharedValue = 48<<10 - core.GPUScratchMax0
)

// DeviceNeeds is what a kernel on a GPU needs: for each block, so much memory besides scratch.
type DeviceNeeds struct {
	SharedBytes, WorkspaceBytes int
	// Turns says that the kernel heeds that option.
	Turns bool
	// Meets says that its lanes wait for one another or exchange values.
	Meets bool
}

// ArgumentsAside reports whether a GPU is given the address of the arguments, and not the arguments.
func (r *Routine) ArgumentsAside() bool { return r.Words > MaxInlineWords }

// Views yields all those among the arguments of a kernel on a GPU.
func (r *Routine) Views(arguments []uint64) iter.Seq[core.Handle] {
	return func(yield func(core.Handle) bool) {
		for _, view := range r.allViews {
			if !yield(view.in(arguments)) {
				return
			}
		}
	}
}

// MayUse reports whether the kernel may use the elements of one of its Views.
func (r *Routine) MayUse(arguments []uint64, view core.Handle) bool {
	for _, used := range r.views {
		if used.in(arguments).View == view.View {
			return true
		}
	}
	return r.hidesViews
}

func (r *Routine) noteViews(t types.Type, at int) {
	if !contains(t, intrinsic.IsView) {
		return
	}
	eachLeaf(t, at, false, func(l leaf) bool {
		if l.view != nil && l.offset == l.viewOffset {
			rank, element := intrinsic.Shape(l.view)
			r.allViews = append(r.allViews, capturedView{l.offset / layout.Word, rank, layout.Size(element)})
		}
		return true
	})
}

// deviceIntrinsic builds a call of a function of intrinsic.DeviceFile.
func (b *builder) deviceIntrinsic(fn *ssa.Function, args []operand) operand {
	name := fn.Object().Name()
	if text, ok := map[string]string{
		"block": "blockIdx.x", "blocks": "gridDim.x", "thread": "THREAD", "threads": "THREADS",
		"lane": "LANE", "lanes": "LANES", "warpLanes": "WARP_LANES",
	}[name]; ok {
		return registers(text)
	}
	emit := func(op op, k kind, text string, args ...*value) operand {
		b.needs.Meets = b.needs.Meets || op != opNote
		return operand{b.emit(&value{op: op, kind: k, text: text, args: args})}
	}
	switch name {
	case "oneTurn":
		b.needs.Turns = true
		return operand{{op: opParameter, kind: boolean, text: "ONE_TURN"}}
	case "axes":
		return registers("blockIdx.x", "blockIdx.y", "blockIdx.z", "threadIdx.x", "threadIdx.y", "threadIdx.z")
	case "reached":
		return emit(opNote, void, "iteration = $0", args[0][0])
	case "posted":
		return emit(opSync, void, "post(launch)")
	case "syncBlock":
		return emit(opSync, void, "__syncthreads()")
	case "syncLanes":
		return emit(opSync, void, "sync_lanes($0)", args[0][0])
	case "lastToFinish":
		return emit(opSync, boolean, "last_to_finish(launch)")
	case "shuffle":
		t, from, width := fn.Params[0].Type(), args[1][0], args[2][0]
		if isLarge(t) {
			copied := b.newVariable(t, "").address
			emit(opSync, void, "shuffle_bytes($0, $1, $2, $3, $4)", copied, args[0][0], integer(layout.Size(t)), from, width)
			return operand{copied}
		}
		var leaves operand
		for _, leaf := range args[0] {
			leaves = append(leaves, emit(opExchange, leaf.kind, "shuffle($0, $1, $2)", leaf, from, width)...)
		}
		return leaves
	}
	return b.deviceMemory(name, fn.Signature.Results().At(0).Type(), args)
}

func registers(names ...string) (values operand) {
	for _, name := range names {
		values = append(values, &value{op: opParameter, kind: i64, text: "((i64)" + name + ")"})
	}
	return values
}

// deviceMemory builds a View0 of memory that the launch provides.
func (b *builder) deviceMemory(name string, view types.Type, args []operand) operand {
	_, element := intrinsic.Shape(view)
	size := layout.Size(element)
	if size > maxSharedValue {
		b.here.refuse("on a GPU, a value that is reduced, scanned or broadcast can take at most %s; use par.ReduceArray", core.Bytes(maxSharedValue))
	}
	var address string
	switch name {
	case "mailbox":
		address = "GLOBAL((u64)launch.report->mailbox)"
	case "sharedCells":
		address, b.needs.SharedBytes = "((ptr)shared_cells)", max(b.needs.SharedBytes, 1, size*int(args[0][0].bits))
	case "gridCells":
		address = fmt.Sprintf("GLOBAL((u64)launch.workspace + %d)", WorkspaceHeader)
		b.needs.WorkspaceBytes = max(b.needs.WorkspaceBytes, 1, size*int(args[0][0].bits))
	case "scratchAt":
		b.hasTeams = true
		address = [...]string{"((ptr)near_scratch)", "GLOBAL((u64)launch.scratch + blockIdx.x * launch.scratch_each)"}[args[0][0].bits]
	}
	result := b.zero(view)
	result[intrinsic.ViewData] = b.element(&value{op: opParameter, kind: ptr, text: address}, integer(0), 1)
	return result
}

// guard comes before a statement, and has a guarded kernel check the Views that it uses.
func (p *printer) guard(v *value) {
	var addresses []*value
	switch v.op {
	case opLoad, opStore, opZero, opAtomic:
		addresses = v.args[:1]
	case opCopy:
		addresses = v.args[:2]
	}
	for _, address := range addresses {
		if base, _ := address.root(); isInView(address) && base.op != opParameter {
			p.line("GUARD(%s, %d)", p.ref(address), p.siteNumber(&Site{Guard: true}, v.where))
		}
	}
}

// position writes an element's place in its View in the type Position, which has 32 bits unless the launch is Wide.
func (p *printer) position(v *value, depth int) string {
	if v.op == opExpression && (v.operator == token.ADD || v.operator == token.MUL) && v.kind == i64 && depth <= core.MaxRank {
		return fmt.Sprintf("(%s %v %s)", p.position(v.args[0], depth+1), v.operator, p.position(v.args[1], depth+1))
	}
	return "(Position)" + p.ref(v)
}

// widening keeps a position's arithmetic in 32 bits, except in a loop of the learner's, out of which the compiler can move most of it.
func (p *printer) widening(b *block) string {
	for loop := p.graph.LoopOf(b); loop != nil; loop = loop.Parent {
		if scope := loop.Header.where.scope; scope != nil && intrinsic.Package(scope.function) != intrinsic.ParPath {
			return "(u64)"
		}
	}
	return "narrow"
}
