package kernel

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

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
	if v.op != opStatic {
		b.emit(&value{op: opAssume, args: []*value{v}, assumed: id})
	}
	if id.slot.Place == nil {
		return id.made
	}
	return b.closureIn(id.slot)
}

const unknownFunc = "a kernel must always call the same function here; choose it before the launch, or put the calls in an if"

// closureIn is the func value that the interpreter made and left in a slot.
func (b *builder) closureIn(slot Slot) *static {
	fn := b.functionIn(slot)
	if fn == nil {
		return nil
	}
	closure := &static{function: fn}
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
	if call.Call.IsInvoke() {
		b.here.refuse(noInterfaces)
	}
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return b.builtin(builtin.Name(), call.Call.Args)
	}
	callee := b.closure(b.scalar(call.Call.Value))
	if callee == nil {
		b.nonNil(constant(ptr, 0))
		return b.join(nil, call.Call.Signature().Results())
	}
	fn := callee.function
	for b.Inlined = append(b.Inlined, fn); b.links[fn] != nil; b.Inlined = append(b.Inlined, fn) {
		fn = b.links[fn]
	}

	args, path := b.operands(call.Call.Args), intrinsic.Package(fn)
	switch kind := intrinsic.Of(fn); {
	case kind == intrinsic.At || kind == intrinsic.Set:
		return b.viewAccess(fn, args)
	case path == intrinsic.ParPath && !slices.Contains([]string{"Extent", "Stride", "Size", "Rank", "MirrorView", "Range"}, fn.Object().Name()):
		b.here.refuse("kernels cannot call %s, which belongs to the host; %s", nameOf(fn), adviceOn(fn))
	case fn.Blocks != nil:
		return b.inline(&static{function: fn, bindings: callee.bindings}, args)
	case path == "fmt" && b.region == nil && len(*call.Referrers()) == 0 && b.printCall(fn.Name(), call.Call.Args):
		return nil
	}
	return b.libraryCall(fn, args)
}

func nameOf(fn *ssa.Function) string {
	if fn.Signature.Recv() != nil {
		return fn.Object().Name()
	}
	return fn.Object().Pkg().Name() + "." + fn.Object().Name()
}

func adviceOn(fn *ssa.Function) string {
	if takesFunc(fn) {
		return "use an ordinary loop inside a kernel"
	}
	return "call it before or after the launch"
}

func (b *builder) builtin(name string, values []ssa.Value) operand {
	args := b.operands(values)
	switch name {
	case "len", "cap":
		t := values[0].Type().Underlying()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem().Underlying()
		}
		switch t := t.(type) {
		case *types.Array:
			return operand{integer(int(t.Len()))}
		case *types.Map:
			b.here.refuse(noMaps)
		}
		return operand{args[0][1+slices.Index([]string{"len", "cap"}, name)]}
	case "min", "max":
		return b.extremum(name, values[0].Type(), args)
	case "ssa:deferstack":
		return operand{constant(ptr, 0)}
	case "real":
		return args[0][:1]
	case "imag":
		return args[0][1:]
	case "complex":
		return slices.Concat(args...)
	case "copy", "clear":
		return b.bulk(name, values[0].Type(), args)
	case "ssa:wrapnilchk":
		return operand{b.nonNil(args[0][0])}
	case "print", "println":
		if b.region == nil {
			b.printBuiltin(name, values)
			return nil
		}
	case "append":
		b.here.refuse("kernels cannot call append; allocate a View before the launch")
	case "delete":
		b.here.refuse(noMaps)
	}
	b.here.refuse("kernels cannot call %s", name)
	return nil
}

func (b *builder) extremum(name string, t types.Type, args []operand) operand {
	if layout.Is(t, types.IsString) {
		b.here.refuse(noStrings)
	}
	text := map[string]string{"min": "$0 < $1 ? $0 : $1", "max": "$0 > $1 ? $0 : $1"}[name]
	if layout.Is(t, types.IsFloat) {
		text = "float_" + name + "($0, $1)"
	}
	best := args[0][0]
	for _, arg := range args[1:] {
		best = b.compute(best.kind, text, best, arg[0])
	}
	return operand{best}
}

// bulk is copy or clear, on a slice.
func (b *builder) bulk(name string, t types.Type, args []operand) operand {
	slice, ok := t.Underlying().(*types.Slice)
	if !ok {
		b.here.refuse(noMaps)
	}
	if holdsPointers(slice.Elem()) {
		b.here.refuse("kernels can %s only slices of numbers; use a loop", name)
	}
	size := integer(layout.Size(slice.Elem()))
	if name == "clear" {
		b.emit(&value{op: opZero, args: []*value{args[0][0], b.arithmetic(token.MUL, args[0][1], size)}})
		return nil
	}
	count := b.extremum("min", types.Typ[types.Int], []operand{args[0][1:], args[1][1:]})
	b.emit(&value{op: opCopy, args: []*value{args[0][0], args[1][0], b.arithmetic(token.MUL, count[0], size)}})
	return count
}
