package interp

import (
	"fmt"
	"go/token"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/intrinsic"
	"stride/runtime/protocol"
	"stride/runtime/sim"
)

// maxDepth is the number of calls that may be in progress. It is low
// enough for an endless recursion to reach in about a second.
const maxDepth = 50_000

// bytesPerCall is what a call in progress may take, with room for the stack to double.
// Under a small memory limit, it keeps an endless recursion from being taken for a huge allocation.
const bytesPerCall = 32 << 10

// callbackDepth is what a call from native code counts as, for the stack that fmt or sort has used.
const callbackDepth = 20

// A callable takes the addresses of its arguments and of its result, which is a
// tuple unless there is exactly one. It copies what it keeps.
type callable func(closure *Closure, args []unsafe.Pointer, result unsafe.Pointer)

// function is an ssa.Function that can be called, be it lowered, native or intrinsic.
type function struct {
	source *ssa.Function
	call   callable
	// value is the func value of a function that captures nothing.
	value *Closure
	// facts are worked out when the simulated GPU first needs them.
	facts *facts
	body  *body // once it is lowered
}

// Closure is what a func value points to.
type Closure struct {
	function *function
	// bindings are the addresses of the values of the function's free variables.
	bindings []unsafe.Pointer
}

func (c *Closure) call(args []unsafe.Pointer, result unsafe.Pointer) {
	c.function.call(c, args, result)
}

func (m *Machine) function(source *ssa.Function) *function {
	if fn, ok := m.functions[source]; ok {
		return fn
	}
	fn := &function{source: source}
	fn.value = &Closure{function: fn}
	fn.call = func(closure *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
		fn.call = m.prepare(source)
		fn.call(closure, args, result)
	}
	m.functions[source] = fn
	return fn
}

func (m *Machine) prepare(source *ssa.Function) callable {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *thrown:
			panic(r)
		default:
			m.abort(protocol.Internal, "preparing %v: %v", source, r)
		}
	}()
	if m.device != nil {
		if call := m.simulated(source); call != nil {
			return call
		}
	}
	switch intrinsic.Of(source) {
	case intrinsic.At, intrinsic.Set, intrinsic.Element:
		return m.viewAccess(source)
	case intrinsic.Launch:
		return m.launch
	case intrinsic.Extent, intrinsic.Size:
		return viewShape(source)
	case intrinsic.AtomicLoad, intrinsic.CompareAndSwap:
		return m.withinReach(m.bodyOf(source).call)
	case intrinsic.AddUp:
		if call := addUp(m.typeOf(resultsOf(source.Signature)).erased.Kind()); call != nil {
			return call
		}
	}
	if source.Blocks == nil {
		return m.nativeFunction(source)
	}
	return m.bodyOf(source).call
}

func (m *Machine) bodyOf(source *ssa.Function) *body {
	fn := m.function(source)
	if fn.body == nil {
		fn.body = m.lower(source)
	}
	return fn.body
}

// A step is one piece of a function's work that the host does.
type step struct {
	pos token.Pos
	run func(f *frame)
}

// A frame is one call in progress. Frames are kept for the next call.
type frame struct {
	body *body
	// regs are the addresses of the registers. Those of scalars that yaegi computes with are its variables.
	regs []unsafe.Pointer
	// memory holds the other registers, constants aside.
	memory unsafe.Pointer
	// run runs the trivial Go, if the frame was made for it. That sets *group before it calls do
	// and before it returns, and returns at once if do sets *diverted.
	run      func()
	group    *int
	diverted *bool
	// onward is set by a step that has the call go on in strands.
	onward *strand

	caller  *frame
	pos     token.Pos
	place   sim.Place // of the call, on the simulated GPU
	result  unsafe.Pointer
	closure *Closure // that was called, while compiled code needs it

	deferred []func()
	thrown   *thrown
	// unwinding is the panic that a deferred call made by this frame may recover.
	unwinding *thrown
	// callingBack counts the calls into the program by the native function that this frame called.
	callingBack int
}

// callWork is what a call counts as, in steps.
const callWork = 10

func (b *body) call(closure *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
	f := b.enter(result)
	for i, param := range b.params {
		param.copy(f.at(i), args[i])
	}
	for i, captured := range b.captures {
		captured.copy(f.at(len(b.params)+i), closure.bindings[i])
	}
	switch {
	case b.running > 1 && f.ranCompiled(closure):
	case b.warms() || f.run == nil:
		f.follow(&b.strands[0])
	default:
		f.interpret()
	}
	f.leave()
}

// enter begins a call, whose registers are still to be set.
func (b *body) enter(result unsafe.Pointer) *frame {
	m := b.machine
	m.work += callWork
	if m.poll(); m.depth >= m.deepest() {
		m.abort(protocol.StackLimit, "%s", m.tooDeep())
	}
	f := b.takeFrame()
	f.caller, f.result, f.pos = m.top, result, b.source.Pos()
	m.top = f
	m.depth++
	b.running++
	return f
}

// tooDeep gives the limit, since Go's is far higher and the recursion may be right.
func (m *Machine) tooDeep() string {
	return fmt.Sprintf("calls are nested too deeply; does the recursion end within %d calls?", m.deepest())
}

func (m *Machine) deepest() int {
	if m.MemoryLimit > 0 {
		return int(min(maxDepth, m.MemoryLimit/bytesPerCall+1))
	}
	return maxDepth
}

// leave ends a call, and passes on any panic that its deferred calls do not recover.
func (f *frame) leave() {
	if f.thrown != nil {
		f.unwind()
	}
	m, escaped := f.body.machine, f.thrown
	m.depth--
	f.body.running--
	m.top = f.caller
	f.body.releaseFrame(f)
	if escaped != nil {
		panic(escaped)
	}
}

// interpret runs the first group, the trivial Go, and the group that this ends with, unless a step diverts it.
func (f *frame) interpret() {
	if *f.diverted = !f.perform(0); !*f.diverted {
		f.run()
	}
	if !*f.diverted {
		f.perform(*f.group)
	}
	if onward := f.onward; onward != nil {
		f.onward = nil
		f.follow(onward)
	}
}

// do is how the trivial Go runs a group of steps.
func (f *frame) do() { *f.diverted = !f.perform(*f.group) }

// perform runs a group of steps, and reports whether it came to their end.
// No Go panic passes through yaegi, which would print it and be slow.
func (f *frame) perform(group int) (ended bool) {
	defer func() {
		if !ended && f.onward == nil {
			f.thrown = f.body.machine.catch(recover())
		}
	}()
	for _, step := range f.body.steps[group] {
		f.pos = step.pos
		if step.run(f); f.onward != nil {
			return false
		}
	}
	return true
}

// unwind runs the deferred calls during a panic. If one recovers, the function returns its named results.
func (f *frame) unwind() {
	f.runDeferred()
	if f.thrown != nil {
		return
	}
	if landing := f.body.source.Recover; landing != nil {
		f.follow(&f.body.strands[landing.Index])
	} else {
		f.body.results.clear(f.result)
	}
}

func (f *frame) runDeferred() {
	for len(f.deferred) > 0 && (f.thrown == nil || f.thrown.verdict == "") {
		last := len(f.deferred) - 1
		call := f.deferred[last]
		f.deferred = f.deferred[:last]
		f.callDeferred(call)
		if f.thrown != nil && f.thrown.recovered {
			f.thrown = nil
		}
	}
}

func (f *frame) callDeferred(call func()) {
	f.unwinding = f.thrown
	defer func() {
		f.unwinding = nil
		if r := recover(); r != nil {
			f.thrown = f.body.machine.catch(r)
		}
	}()
	call()
}

// recoverPanic is the built-in recover, which only a function called by a defer can use.
func (f *frame) recoverPanic() any {
	deferrer := f.caller
	for deferrer != nil && deferrer.body.isWrapper && deferrer.callingBack == 0 {
		deferrer = deferrer.caller
	}
	if deferrer == nil || deferrer.callingBack > 0 || deferrer.unwinding == nil || deferrer.unwinding.recovered {
		return nil
	}
	deferrer.unwinding.recovered = true
	return deferrer.unwinding.value
}
