package kernel

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// identity tells func values apart: one made in the routine, one that lies in a slot, or nil, which has neither.
type identity struct {
	made *static
	slot Slot
}

// identify finds out which func value v is, looking at each value through see.
func (b *builder) identify(v *value, see func(*value) *value) (id identity, ok bool) {
	switch v = see(v); v.op {
	case opConstant:
		return identity{}, true
	case opStatic:
		return identity{made: v.static}, true
	}
	id.slot, ok = b.slotOf(v, see)
	return id, ok
}

// slotOf finds where a pointer was loaded from. No routine can change that slot.
func (b *builder) slotOf(v *value, see func(*value) *value) (Slot, bool) {
	if v.op != opLoad {
		return Slot{}, false
	}
	base, at := v.args[0].split(see)
	if base.op == opVariable {
		return Slot{base.variable.place, at}, base.variable.place != nil
	}
	via, ok := b.slotOf(base, see)
	if !ok || v.args[0].isIndexed(see) {
		return Slot{}, false
	}
	if b.region == nil {
		b.refuseCapture(b.here, base.leaf.hostType)
	}
	return Slot{b.intern(Place{kind: placeTarget, via: via}), at}, true
}

// isIndexed reports whether an address is an element's, which may lie past the end of a slice.
func (v *value) isIndexed(see func(*value) *value) bool {
	for v = see(v); v.op == opOffset; {
		v = see(v.args[0])
	}
	return v.op == opElement
}

// closure decides which function a func value holds, and has that verified after promotion. It is nil for nil.
func (b *builder) closure(v *value) *static {
	id, ok := b.identify(v, guessed)
	if !ok {
		b.here.refuse(unknownFunc)
	}
	b.assume(v, id)
	if id.slot.Place == nil {
		return id.made
	}
	return b.closureIn(id.slot)
}

func (b *builder) assume(v *value, id identity) {
	if v.op != opStatic {
		b.emit(&value{op: opAssume, args: []*value{v}, assumed: id})
	}
}

const unknownFunc = "a kernel must always call the same function here; choose it before the launch, or put the calls in an if"

// closureIn is the func value that the interpreter made and left in a slot.
func (b *builder) closureIn(slot Slot) *static {
	fn := b.functionIn(slot)
	if fn == nil {
		return nil
	}
	if fn == Opaque {
		b.here.refuse("kernels cannot call a func that the library made")
	}
	closure := &static{function: fn, slot: slot}
	for i, captured := range fn.FreeVars {
		binding := Place{kind: placeBinding, via: slot, index: i}
		if fn.Parent() == nil { // a method value holds its receiver, and a closure its variables' addresses
			closure.bindings = append(closure.bindings, b.load(b.placed(binding, captured.Type(), "the receiver"), captured.Type()))
			continue
		}
		target := Place{kind: placeTarget, via: Slot{Place: b.intern(binding)}}
		closure.bindings = append(closure.bindings, operand{b.placed(target, layout.Elem(captured.Type()), captured.Name())})
	}
	return closure
}

func (b *builder) call(call *ssa.Call) operand {
	if appended := flow.Appended(call); appended != nil && b.region != nil {
		return b.appendOne(call, appended)
	}
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return b.builtin(builtin.Name(), call.Call.Args)
	}
	var callee *static
	var args []operand
	if method := call.Call.Method; method != nil {
		receiver := b.unbox(call.Call.Value)
		callee, args = &static{function: call.Parent().Prog.LookupMethod(receiver.dynamic, method.Pkg(), method.Name())}, []operand{receiver.contents}
	} else if callee = b.closure(b.scalar(call.Call.Value)); callee == nil {
		b.nonNil(constant(ptr, 0))
		return b.join(nil, call.Call.Signature().Results())
	}
	args = append(args, b.operands(call.Call.Args)...)
	fn := callee.function
	for b.Inlined = append(b.Inlined, fn); b.links[fn] != nil; b.Inlined = append(b.Inlined, fn) {
		fn = b.links[fn]
	}

	if result, ok := b.intrinsic(fn, call.Call.Args, args); ok {
		return result
	}
	if intrinsic.InLibrary(fn) && fn.Object() != nil && !inLibrary(b.here) && b.region == nil {
		defer blame(b.here, fn)
	}
	switch {
	case fn.Blocks != nil:
		return b.inline(call, &static{function: fn, bindings: callee.bindings, slot: callee.slot}, args)
	case intrinsic.Package(fn) == "fmt" && b.region == nil && len(*call.Referrers()) == 0 && b.printCall(fn.Name(), call.Call.Args):
		return nil
	}
	return b.libraryCall(fn, args)
}

// inLibrary reports whether code is Stride's own. The compiler's wrappers count as their callers.
func inLibrary(at where) bool {
	for at.scope != nil && intrinsic.Package(at.scope.function) == "" {
		at = at.scope.calledAt
	}
	return at.scope != nil && intrinsic.InLibrary(at.scope.function)
}

// blame is deferred by a learner's call of the library. It rewords a refusal of the library's own code as one of that call.
func blame(call where, fn *ssa.Function) {
	switch failure := recover().(type) {
	case nil:
	case *Refusal:
		at := failure.where
		for inLibrary(at) && at.scope != call.scope {
			at = at.scope.calledAt
		}
		if at.scope != call.scope || failure.Message == unknownFunc {
			panic(failure)
		}
		if failure.Message == noInterfaces && strings.HasPrefix(fn.Name(), "Subview") {
			call.refuse("in a kernel, write a subview's selectors in the call; a par.Selector variable is an interface, which kernels cannot use")
		}
		advice := "call it before or after the launch"
		if takesFunc(fn) {
			advice = "use an ordinary loop, or a team's nested patterns"
		}
		call.refuse("kernels cannot call %s, which belongs to the host; %s", nameOf(fn), advice)
	default:
		panic(failure)
	}
}

func nameOf(fn *ssa.Function) string {
	if fn.Signature.Recv() != nil {
		return fn.Object().Name()
	}
	return qualified(fn)
}

// unbox is the dynamic type and value of an interface. The library may use one, if these are known where it was made.
func (b *builder) unbox(v ssa.Value) *static {
	boxed := b.scalar(v)
	id, _ := b.identify(boxed, guessed)
	if id.made == nil || !inLibrary(b.here) {
		b.here.refuse(noInterfaces)
	}
	b.assume(boxed, id)
	return id.made
}

func (b *builder) typeAssert(assert *ssa.TypeAssert) operand {
	boxed := b.unbox(assert.X)
	holds := types.Identical(boxed.dynamic, assert.AssertedType)
	if types.IsInterface(assert.AssertedType) || !holds && !assert.CommaOk {
		b.here.refuse(noInterfaces)
	}
	result := boxed.contents
	if !holds {
		result = b.zero(assert.AssertedType)
	}
	if assert.CommaOk {
		return append(slices.Clone(result), truth(holds))
	}
	return result
}
