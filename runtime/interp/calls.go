package interp

import (
	"runtime"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
)

// A target finds what a call calls, given the addresses of its operands, and calls it.
type target func(f *frame, operands []unsafe.Pointer, result unsafe.Pointer)

// target returns the operands of a call, among which is a callee that is not known yet.
func (l *lowering) target(call *ssa.CallCommon) (target, []ssa.Value) {
	withCallee := append([]ssa.Value{call.Value}, call.Args...)
	if call.IsInvoke() {
		return l.m.invoker(call.Method), withCallee
	}
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		return l.builtin(callee, call.Args), call.Args
	case *ssa.Function:
		fn := l.m.function(callee)
		return func(_ *frame, args []unsafe.Pointer, result unsafe.Pointer) { fn.call(nil, args, result) }, call.Args
	}
	return func(_ *frame, operands []unsafe.Pointer, result unsafe.Pointer) {
		closure := *(**Closure)(operands[0])
		if closure == nil {
			check.Nil()
		}
		closure.call(operands[1:], result)
	}, withCallee
}

func (l *lowering) regs(values []ssa.Value) []int {
	registers := make([]int, len(values))
	for i, v := range values {
		registers[i] = l.reg(v)
	}
	return registers
}

func (l *lowering) callNow(call *ssa.Call) {
	run, operands := l.target(call.Common())
	dst, sources := l.reg(call), l.regs(operands)
	l.host(func(f *frame) {
		f.args = f.args[:0]
		for _, src := range sources {
			f.args = append(f.args, f.regs[src])
		}
		run(f, f.args, f.regs[dst])
	})
}

// snapshot copies registers to new variables.
func (f *frame) snapshot(sources []int) []unsafe.Pointer {
	copies := make([]unsafe.Pointer, len(sources))
	for i, src := range sources {
		copies[i] = f.body.registers[src].clone(f.regs[src])
	}
	return copies
}

func (l *lowering) callLater(instr *ssa.Defer) {
	run, operands := l.target(instr.Common())
	sources, results, isInvoke := l.regs(operands), l.m.typeOf(resultsOf(instr.Common().Signature())), instr.Common().IsInvoke()
	ownerOf := func(f *frame) *frame { return f }
	if instr.DeferStack != nil { // the body of a range over a function defers for the function around it
		stack := l.reg(instr.DeferStack)
		ownerOf = func(f *frame) *frame { return *reg[*frame](f, stack) }
	}
	l.host(func(f *frame) {
		saved, owner, pos := f.snapshot(sources), ownerOf(f), f.pos
		if isInvoke && *(*any)(saved[0]) == nil {
			check.Nil()
		}
		owner.deferred = append(owner.deferred, func() {
			owner.pos = pos
			run(owner, saved, results.allocate())
		})
	})
}

func runDefers(f *frame) {
	if f.runDeferred(); f.thrown != nil {
		panic(f.thrown)
	}
}

func (l *lowering) makeClosure(instr *ssa.MakeClosure) {
	dst, fn, sources := l.reg(instr), l.m.function(instr.Fn.(*ssa.Function)), l.regs(instr.Bindings)
	l.host(func(f *frame) { *reg[*Closure](f, dst) = &Closure{fn, f.snapshot(sources)} })
}

// throw is the built-in panic.
func (m *Machine) throw(value any) {
	if value == nil {
		value = new(runtime.PanicNilError)
	}
	panic(&thrown{value: value, trace: m.trace()})
}
