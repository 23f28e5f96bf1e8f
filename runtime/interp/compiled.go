package interp

import (
	"cmp"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend"
	"stride/runtime/internal/core"
	"stride/runtime/internal/flow"
	"stride/runtime/kernel"
)

// launch is core.Launch: it runs the kernel compiled if it can, and else interprets the same shares in turn.
func (m *Machine) launch(_ *Closure, args []unsafe.Pointer, _ unsafe.Pointer) {
	pattern, label, work, closure := *(*core.Pattern)(args[0]), *(*string)(args[1]), *(*core.Work)(args[2]), *(**Closure)(args[3])
	if m.Offload != nil {
		m.Offload(memory{machine: m, share: args[3]}, pattern, label, work)
		return
	}
	share := m.host.Kernel(memory{machine: m, share: args[3]})
	compiled := share != nil
	if !compiled {
		share = m.interpretedShare(closure)
	}
	defer m.leaveKernel()
	core.Dispatch(pattern, label, work, compiled, share)
}

// leaveKernel is deferred, so that a kernel's panic is classified while it is still known to be one.
func (m *Machine) leaveKernel() {
	defer func() { m.inKernel = false }()
	if r := recover(); r != nil {
		_, isFault := r.(*backend.Fault)
		m.inKernel = m.inKernel || isFault
		panic(m.catch(r))
	}
}

func (m *Machine) interpretedShare(closure *Closure) core.Share {
	return func(worker, begin, end int) {
		m.inKernel = true
		closure.call([]unsafe.Pointer{unsafe.Pointer(&worker), unsafe.Pointer(&begin), unsafe.Pointer(&end)}, nil)
	}
}

func total[T int | int64 | float32 | float64](values []T) (sum T) {
	for _, value := range values {
		sum += value
	}
	return sum
}

// addUp is par's, for the sums that are common. Interpreting its loop would double the cost of a small reduction.
func addUp(element reflect.Kind) callable {
	return map[reflect.Kind]callable{
		reflect.Int: direct1(total[int]), reflect.Int64: direct1(total[int64]),
		reflect.Float32: direct1(total[float32]), reflect.Float64: direct1(total[float64]),
	}[element]
}

// loopHeader adds the step that polls for a Stop and, once the loop has been compiled, runs it.
func (l *lowering) loopHeader(header *ssa.BasicBlock) {
	m := l.m
	l.pos = flow.Pos(header)
	natural := l.flow.LoopOf(header)
	if natural == nil || natural.Header != header || m.device != nil {
		l.host(func(*frame) { m.poll() })
		return
	}
	for _, block := range natural.Nodes {
		for _, next := range block.Succs {
			l.entered[next] = true
		}
	}
	l.mayJump = true
	loop, liveAtHeader, liveIn := m.host.Loop(header), l.flow.LiveIn(header), l.flow.LiveIn
	releasable := setOf(nil)
	for _, v := range liveAtHeader {
		releasable[v] = len(l.releasable([]ssa.Value{v})) > 0
	}
	dying := map[*ssa.BasicBlock][]int{}
	l.host(func(f *frame) {
		m.poll()
		if m.inKernel || !loop.Hot() {
			return
		}
		exit := loop.Run(memory{machine: m, frame: f})
		if exit == nil {
			return
		}
		if _, ok := dying[exit]; !ok {
			dying[exit] = nil
			for _, v := range without(liveAtHeader, liveIn(exit)) {
				if releasable[v] {
					dying[exit] = append(dying[exit], f.body.index[v])
				}
			}
		}
		f.clear(dying[exit])
		*f.next, f.jumped = exit.Index, true
	})
}

// memory shows the interpreter's state to compiled code.
type memory struct {
	machine *Machine
	frame   *frame
	share   unsafe.Pointer
}

func (m memory) Share() unsafe.Pointer { return m.share }

func (m memory) Register(v ssa.Value) unsafe.Pointer { return m.frame.regs[m.frame.body.index[v]] }

func (m memory) SetRegister(v ssa.Value, from unsafe.Pointer) {
	i := m.frame.body.index[v]
	m.frame.body.registers[i].move(m.frame.regs[i], from)
}

func (m memory) Global(g *ssa.Global) unsafe.Pointer { return m.machine.Global(g) }

func (m memory) Function(closure unsafe.Pointer) *ssa.Function {
	return cmp.Or((*Closure)(closure).function.source, kernel.Opaque)
}

func (m memory) Binding(closure unsafe.Pointer, i int) unsafe.Pointer {
	return (*Closure)(closure).bindings[i]
}
