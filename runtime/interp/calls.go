package interp

import (
	"cmp"
	"go/types"
	"reflect"
	"runtime"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/layout"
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
	dst := l.reg(call)
	if isBuiltin(call, "len") && isSpan(call.Call.Args[0].Type()) {
		l.host(accessAs[uint64]{}.copy(dst, l.reg(call.Call.Args[0]), layout.Word))
		return
	}
	run, operands := l.target(call.Common())
	sources := l.regs(operands)
	first, end := len(l.registers), len(l.registers)+len(sources)
	for _, src := range sources {
		l.newRegister(register{aliasOf: src})
	}
	if callee, ok := call.Call.Value.(*ssa.Function); ok {
		fn := l.m.function(callee)
		l.host(func(f *frame) { fn.call(nil, f.regs[first:end:end], f.at(dst)) })
	} else {
		l.host(func(f *frame) { run(f, f.regs[first:end:end], f.at(dst)) })
	}
}

func isSpan(t types.Type) bool {
	_, isSlice := t.Underlying().(*types.Slice)
	return isSlice || layout.Is(t, types.IsString)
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
	if fn.source.Parent() == nil { // a method value, which holds its receiver
		l.host(func(f *frame) { *reg[*Closure](f, dst) = &Closure{fn, f.snapshot(sources)} })
		return
	}
	allocate := func(*frame) (*Closure, []unsafe.Pointer) { return newClosure(2 * len(sources)) }
	if isOnlyLaunched(instr) {
		words := reflect.ArrayOf(2*len(sources), reflect.TypeFor[unsafe.Pointer]())
		closureAt, wordsAt := l.newRegister(register{Type: newType(reflect.TypeFor[Closure]())}), l.newRegister(register{Type: newType(words)})
		allocate = func(f *frame) (*Closure, []unsafe.Pointer) {
			return reg[Closure](f, closureAt), unsafe.Slice(reg[unsafe.Pointer](f, wordsAt), 2*len(sources))
		}
	}
	l.host(func(f *frame) {
		// The bindings are all pointers, so one array holds both them and their addresses.
		closure, words := allocate(f)
		bindings, pointers := words[:len(sources)], words[len(sources):]
		for i, src := range sources {
			bindings[i], pointers[i] = unsafe.Pointer(&pointers[i]), *reg[unsafe.Pointer](f, src)
		}
		closure.function, closure.bindings = fn, bindings
		*reg[*Closure](f, dst) = closure
	})
}

// newClosure takes one allocation if it needs few words.
func newClosure(words int) (*Closure, []unsafe.Pointer) {
	const few = 8
	if words > few {
		return new(Closure), make([]unsafe.Pointer, words)
	}
	both := new(struct {
		Closure
		words [few]unsafe.Pointer
	})
	return &both.Closure, both.words[:words]
}

// raise lowers a call of panic, or one of go/ssa's checks on a range over a function.
func (l *lowering) raise(instr *ssa.Panic) {
	m, value := l.m, l.reg(instr.X)
	switch block := instr.Block(); {
	case instr.Pos().IsValid():
	case block.Comment == "rangefunc.resume.busy":
		l.host(func(*frame) {
			panic(check.Errorf("range function recovered a loop body panic and did not resume panicking"))
		})
	case block.Comment == "yield-invalid":
		branch := block.Preds[0].Instrs[len(block.Preds[0].Instrs)-1].(*ssa.If)
		state := l.reg(branch.Cond.(*ssa.BinOp).X)
		l.host(func(f *frame) {
			const busy, done = -1, -2 // as go/ssa numbers them
			after := map[int]string{busy: "loop body panic", done: "whole loop exit"}[*reg[int](f, state)]
			panic(check.Errorf("range function continued iteration after %s", cmp.Or(after, "function for loop body returned false")))
		})
	}
	l.host(func(f *frame) { m.throw(*reg[any](f, value)) })
}

// throw is the built-in panic.
func (m *Machine) throw(value any) {
	if value == nil {
		value = new(runtime.PanicNilError)
	}
	panic(&thrown{value: value, trace: m.trace()})
}
