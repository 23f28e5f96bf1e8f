package interp

import (
	"cmp"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend"
	"stride/runtime/internal/core"
	"stride/runtime/kernel"
)

// launch is core.Launch: it runs the kernel compiled if it can, and else interprets the same shares in turn.
func (m *Machine) launch(_ *Closure, args []unsafe.Pointer, _ unsafe.Pointer) {
	pattern, label, work, closure := *(*core.Pattern)(args[0]), *(*string)(args[1]), *(*core.Work)(args[2]), *(**Closure)(args[3])
	if m.Offload != nil {
		m.Offload(m.memoryOf(args[3]), pattern, label, work)
		return
	}
	share := m.host.Kernel(m.memoryOf(args[3]))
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

// launchMemory shows the interpreter's state to a kernel, and frameMemory to a region. Each is one pointer, so making one allocates nothing.
type (
	launchMemory struct{ *Machine }
	frameMemory  struct{ *frame }
)

func (m *Machine) memoryOf(share unsafe.Pointer) launchMemory {
	m.share = share
	return launchMemory{m}
}

func (m launchMemory) Share() unsafe.Pointer           { return m.share }
func (launchMemory) Register(ssa.Value) unsafe.Pointer { return nil }

func (launchMemory) Function(closure unsafe.Pointer) *ssa.Function {
	return cmp.Or((*Closure)(closure).function.source, kernel.Opaque)
}

func (launchMemory) Binding(closure unsafe.Pointer, i int) unsafe.Pointer {
	return (*Closure)(closure).bindings[i]
}

func (f frameMemory) Share() unsafe.Pointer               { return unsafe.Pointer(&f.closure) }
func (f frameMemory) Register(v ssa.Value) unsafe.Pointer { return f.regs[f.body.index[v]] }
func (f frameMemory) Global(g *ssa.Global) unsafe.Pointer { return f.body.machine.Global(g) }

func (frameMemory) Function(closure unsafe.Pointer) *ssa.Function {
	return launchMemory{}.Function(closure)
}

func (frameMemory) Binding(closure unsafe.Pointer, i int) unsafe.Pointer {
	return launchMemory{}.Binding(closure, i)
}
