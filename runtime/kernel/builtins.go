package kernel

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
)

func (b *builder) builtin(name string, values []ssa.Value) operand {
	if name == "Sizeof" {
		return operand{constant(u64, uint64(layout.Size(values[0].Type())))}
	}
	args := b.operands(values)
	switch name {
	case "Add":
		return operand{b.element(args[0][0], args[1][0], 1)}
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
		b.here.refuse(noAppend)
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
