package kernel

import (
	"cmp"
	"go/types"
	"slices"

	"stride/runtime/internal/core"
	"stride/runtime/internal/flow"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

const (
	// maxFrameBytes bounds a routine's variables, since a C stack overflow would kill the runner.
	maxFrameBytes = 64 << 10
	// maxCapturedBytes bounds a variable that is copied at each launch.
	maxCapturedBytes = 1 << 20
)

const (
	noPointerStores   = "compiled code cannot store a pointer in Go's memory"
	noLargeVariables  = "a kernel's variables can take at most %s; keep large data in a View"
	noLastingVariable = "kernels cannot allocate, and a pointer to this variable outlives the iteration that makes it; declare the variable outside the loop"
)

// rules holds what is known of a promoted graph while it is checked.
type rules struct {
	*builder
	// kept are the pointers that are stored in local memory, any of which a load from it may give.
	kept []*value
}

func (b *builder) enforceRules() {
	r := rules{builder: b}
	b.each(func(v *value) {
		if v.op == opStore && v.leaf.kind == ptr && v.leaf.hostType != nil {
			r.kept = append(r.kept, v.args[1])
		} else if v.op == opCall { // which may return them
			r.kept = append(r.kept, slices.DeleteFunc(slices.Clone(v.args[1:]), func(arg *value) bool { return arg.kind != ptr })...)
		}
	})
	frame := map[*variable]bool{}
	frameBytes := 0
	b.each(func(v *value) {
		r.eachOperand(v, v.where, func(used *value, at where) {
			r.checkUse(used, at)
			if local := used.variable; local != nil && local.place == nil && !frame[local] {
				frame[local] = true
				if frameBytes += layout.Size(local.typ); frameBytes > maxFrameBytes {
					local.where.refuse(noLargeVariables, core.Bytes(maxFrameBytes))
				}
			}
		})
		if isWrite(v) && !isInView(v.args[0]) {
			r.checkWrite(v)
		}
		if r.checkLifetime(v); v.op == opCall {
			r.noteLoans(v)
		}
	})
}

// eachOperand visits the values that v uses, and the parts of the addresses among them.
func (r rules) eachOperand(v *value, at where, visit func(*value, where)) {
	for _, arg := range v.args {
		visit(arg, at)
		if arg.block == nil {
			r.eachOperand(arg, cmp.Or(arg.where, at), visit)
		}
	}
}

// origins lists the variables that a pointer may point into, and says whether it may point elsewhere.
func (r rules) origins(pointer *value) (variables []*variable, elsewhere bool) {
	seen := map[*value]bool{}
	var visit func(*value)
	visit = func(v *value) {
		if seen[v] {
			return
		}
		switch seen[v] = true; v.op {
		case opConstant, opStatic:
		case opVariable:
			variables = append(variables, v.variable)
		case opOffset, opElement, opCheck:
			visit(v.args[0])
		case opPhi:
			for _, arg := range v.args {
				visit(arg)
			}
		case opLoad:
			elsewhere = true
			if c, direct := cellOf(v); !direct || c.variable.place == nil {
				for _, kept := range r.kept {
					visit(kept)
				}
			}
		default:
			elsewhere = true
		}
	}
	visit(pointer)
	return variables, elsewhere
}

// noteLoans notes a call that is given a pointer into the C stack.
func (r rules) noteLoans(call *value) {
	for _, arg := range call.args[1:] {
		if variables, _ := r.origins(arg); arg.kind == ptr && slices.ContainsFunc(variables, func(v *variable) bool { return !isPlaced(v) }) {
			r.loan = call
		}
	}
}

func isPlaced(v *variable) bool { return v.place != nil }

func (r rules) checkUse(used *value, at where) {
	switch {
	case used.op == opStatic && used.static.function == nil:
		used.where.refuse(noInterfaces)
	case used.op == opStatic:
		cmp.Or(at, used.where).refuse(unknownFunc)
	case r.region != nil:
	case used.op == opVariable && isPlaced(used.variable):
		if used.variable.place.kind == placeText {
			at.refuse(noStrings)
		} else if layout.Size(used.variable.typ) > maxCapturedBytes {
			at.refuse("%s is too large to be copied to a kernel; put it in a View", used.variable.name)
		}
	case used.op == opLoad && used.leaf.hostType != nil && !intrinsic.IsByWorker(used.leaf.hostType):
		r.checkCapture(used.args[0], used.leaf.hostType, at)
	}
}

// checkCapture refuses a value that holds a host pointer, if it comes from outside the kernel.
func (r rules) checkCapture(address *value, t types.Type, at where) {
	if variables, _ := r.origins(address); slices.ContainsFunc(variables, isPlaced) {
		r.refuseCapture(at, t)
	}
}

func (b *builder) refuseCapture(at where, t types.Type) {
	switch t.Underlying().(type) {
	case *types.Slice:
		at.refuse("kernels cannot use a slice of the host's, whose memory a GPU cannot reach; put the data in a View")
	case *types.Pointer:
		at.refuse("kernels cannot follow a pointer of the host's, which a GPU cannot reach; " +
			"copy the Views and numbers that it points to into local variables before the launch")
	case *types.Map:
		at.refuse(noMaps)
	case *types.Interface:
		at.refuse(noInterfaces)
	case *types.Signature:
		at.refuse(unknownFunc)
	case *types.Basic:
		at.refuse(noStrings)
	}
	at.refuse("kernels can capture only numbers, Views, and arrays or structs of those")
}

func (r rules) checkWrite(write *value) {
	variables, elsewhere := r.origins(write.args[0])
	outside := slices.IndexFunc(variables, isPlaced)
	if r.region == nil {
		if outside >= 0 {
			write.where.refuse("kernels cannot write to %s, which all iterations share; use par.Reduce for a total, or write to a View",
				variables[outside].name)
		}
		if write.op == opCopy && write.leaf.hostType != nil {
			r.checkCapture(write.args[1], write.leaf.hostType, write.where)
		}
		return
	}
	// The garbage collector must hear of every pointer that is stored. The interpreter tells it of the outputs.
	base, _ := write.args[0].split((*value).checked)
	if write.leaf.frozen && (outside >= 0 || elsewhere) && base.op != opParameter {
		write.where.refuse(noPointerStores)
	}
}

// checkLifetime refuses a variable whose address outlives the iteration that made it, or the routine.
// Go would put it on the heap, and a routine has one place for it on the stack.
func (r rules) checkLifetime(v *value) {
	var pointers []*value
	var outlives func(made *flow.Loop[*block]) bool
	switch {
	case v.op == opPhi && v.kind == ptr:
		pointers = []*value{v}
		outlives = func(made *flow.Loop[*block]) bool {
			loop := r.graph.LoopOf(v.block)
			return made != nil && loop != nil && loop.Header == v.block && loop.Contains(made.Header)
		}
	case isWrite(v) && v.leaf.hostType != nil:
		if pointers = r.kept; v.op == opStore {
			pointers = v.args[1:]
		}
		holders, elsewhere := r.origins(v.args[0])
		outlives = func(made *flow.Loop[*block]) bool {
			return elsewhere && (made != nil || r.region != nil) ||
				made != nil && slices.ContainsFunc(holders, func(holder *variable) bool {
					return !made.Contains(holder.home) || holder.carried && holder.home == made.Header
				})
		}
	}
	for _, pointer := range pointers {
		variables, _ := r.origins(pointer)
		for _, local := range variables {
			if !isPlaced(local) && (!r.graph.Reducible || outlives(r.graph.LoopOf(local.home))) {
				local.where.refuse(noLastingVariable)
			}
		}
	}
}
