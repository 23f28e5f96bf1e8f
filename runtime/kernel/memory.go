package kernel

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/layout"
)

func (b *builder) newVariable(t types.Type, name string) *variable {
	v := &variable{typ: t, name: name, home: b.current, where: b.here, guesses: map[int]*value{}}
	v.address = &value{op: opVariable, kind: ptr, variable: v}
	return v
}

// placed returns the address of a place.
func (b *builder) placed(place Place, t types.Type, name string) *value {
	interned := b.intern(place)
	if b.atPlace[interned] == nil {
		v := b.newVariable(t, name)
		v.place, b.atPlace[interned] = interned, v
	}
	return b.atPlace[interned].address
}

// isFixed reports whether nothing can change v while the routine runs.
func (b *builder) isFixed(v *variable) bool {
	return v.place != nil && (b.region == nil || v.place.kind != placeGlobal && v.place.kind != placeTarget)
}

// guessed is the value that v will probably turn out to be once variables are promoted.
func guessed(v *value) *value {
	for v = v.checked(); v.guess != nil; {
		v = v.guess.checked()
	}
	return v
}

func (b *builder) loadLeaf(address *value, l leaf) *value {
	load := b.emit(&value{op: opLoad, kind: l.kind, args: []*value{offset(address, l.offset)}, leaf: l})
	if base, at := load.args[0].split(guessed); base.op == opVariable && base.variable.place == nil {
		load.guess = base.variable.guesses[at]
	}
	return load
}

func (b *builder) load(address *value, t types.Type) operand {
	leaves, small := leavesOf(t, maxLeaves)
	if !small {
		if base, _ := address.split((*value).checked); base.op == opVariable && b.isFixed(base.variable) {
			return operand{address}
		}
		snapshot := b.newVariable(t, "").address
		b.store(snapshot, t, operand{address})
		return operand{snapshot}
	}
	loaded := make(operand, len(leaves))
	for i, l := range leaves {
		loaded[i] = b.loadLeaf(address, l)
	}
	return loaded
}

func (b *builder) store(address *value, t types.Type, stored operand) {
	leaves, small := leavesOf(t, maxLeaves)
	if !small {
		whole := leaf{frozen: holdsPointers(t)}
		if contains(t, func(part types.Type) bool { return isReference(part) && (b.region != nil || !isFunc(part)) }) {
			whole.hostType = t
		}
		source := stored[0]
		leaves, stored = b.funcLeaves(t), nil
		for _, l := range leaves {
			stored = append(stored, b.loadLeaf(source, l))
		}
		b.emit(&value{op: opCopy, args: []*value{address, source, integer(layout.Size(t))}, bits: uint64(layout.Align(t)), leaf: whole})
	}
	b.storeLeaves(address, leaves, stored)
}

// funcLeaves lists the func values in a large value of a kernel. They are also moved one by one, so that calls of them can be inlined.
func (b *builder) funcLeaves(t types.Type) (leaves []leaf) {
	if b.region == nil && contains(t, isFunc) {
		eachLeaf(t, 0, false, func(l leaf) bool {
			if l.isFunc() {
				leaves = append(leaves, l)
			}
			return len(leaves) <= maxValues
		})
	}
	return leaves
}

func (b *builder) storeLeaves(address *value, leaves []leaf, stored operand) {
	base, at := address.split(guessed)
	for i, l := range leaves {
		b.emit(&value{op: opStore, args: []*value{offset(address, l.offset), stored[i]}, leaf: l})
		if base.op == opVariable {
			base.variable.guesses[at+l.offset] = stored[i]
		}
	}
}

func (b *builder) zero(t types.Type) operand {
	leaves, small := leavesOf(t, maxLeaves)
	if !small {
		address := b.newVariable(t, "").address
		b.clear(address, t)
		return operand{address}
	}
	zeros := make(operand, len(leaves))
	for i, l := range leaves {
		zeros[i] = constant(l.kind, 0)
	}
	return zeros
}

func (b *builder) clear(address *value, t types.Type) {
	if isLarge(t) {
		b.emit(&value{op: opZero, args: []*value{address, integer(layout.Size(t))}})
		funcs := b.funcLeaves(t)
		b.storeLeaves(address, funcs, slices.Repeat(operand{constant(ptr, 0)}, len(funcs)))
	} else {
		b.store(address, t, b.zero(t))
	}
}

// check fails with raise, which is given args, if the C condition is true. It returns args[0].
func (b *builder) check(failure string, raise func(operands []uint64), args ...*value) *value {
	return b.emit(&value{op: opCheck, kind: args[0].kind, text: failure, args: args, site: &Site{Raise: raise}})
}

func (b *builder) nonNil(pointer *value) *value {
	if pointer.isAddress() {
		return pointer
	}
	checked := b.check("!$0", func([]uint64) { check.Nil() }, pointer)
	checked.operator = token.NOT
	return checked
}

// inBounds checks that args[0] is an index below args[1].
func (b *builder) inBounds(raise func(operands []uint64), args ...*value) *value {
	checked := b.check("(u64)$0 >= (u64)$1", raise, args...)
	if checked.operator = token.LSS; isRedundant(checked) {
		checked.replacement = args[0]
	}
	return checked.resolved()
}

// isRedundant reports whether a check is seen to pass.
func isRedundant(check *value) bool {
	switch subject := check.args[0].resolved(); check.operator {
	case token.NOT:
		return subject.isAddress()
	case token.LSS:
		length := check.args[1].resolved()
		return subject.op == opConstant && length.op == opConstant && subject.bits < length.bits
	}
	return false
}

func (b *builder) element(first, index *value, size int) *value {
	return &value{op: opElement, kind: ptr, args: []*value{first, index}, bits: uint64(size), where: b.here}
}

func (b *builder) memoryExpression(v ssa.Value) operand {
	switch v := v.(type) {
	case *ssa.Alloc:
		return operand{b.alloc(v)}
	case *ssa.FieldAddr:
		fields := layout.Elem(v.X.Type()).Underlying().(*types.Struct)
		if field := fields.Field(v.Field); field.Name() == "_" {
			return operand{b.newVariable(field.Type(), "_").address} // blank fields stay zero, as in the interpreter
		}
		return operand{offset(b.nonNil(b.scalar(v.X)), int(layout.Offsets(fields)[v.Field]))}
	case *ssa.Field:
		fields := v.X.Type().Underlying().(*types.Struct)
		if isLarge(fields) {
			return b.load(offset(b.scalar(v.X), int(layout.Offsets(fields)[v.Field])), v.Type())
		}
		return part(b.operand(v.X), v.Field, fields.Field)
	case *ssa.Extract:
		return part(b.operand(v.Tuple), v.Index, v.Tuple.Type().(*types.Tuple).At)
	case *ssa.IndexAddr:
		return operand{b.elementAddress(v.X, v.Index)}
	case *ssa.Index:
		return b.load(b.elementAddress(v.X, v.Index), v.Type())
	case *ssa.Slice:
		return b.slice(v)
	case *ssa.SliceToArrayPointer:
		slice, wanted := b.operand(v.X), layout.Elem(v.Type()).Underlying().(*types.Array).Len()
		raise := func(operands []uint64) { check.ArrayLength(int(operands[1]), int(wanted)) }
		return operand{b.check("$1 < $2", raise, slice[0], slice[1], integer(int(wanted)))}
	}
	b.here.refuse("kernels cannot use this expression")
	return nil
}

func part(whole operand, index int, field func(int) *types.Var) operand {
	for i := range index {
		whole = whole[width(field(i).Type()):]
	}
	return whole[:width(field(index).Type())]
}

func (b *builder) alloc(alloc *ssa.Alloc) *value {
	t := layout.Elem(alloc.Type())
	var made *variable
	for _, user := range *alloc.Referrers() {
		if phi, ok := user.(*ssa.Phi); ok && b.isLoopVariable(phi) {
			made = b.carrier(phi, t)
		}
	}
	if made == nil {
		made = b.newVariable(t, alloc.Comment)
	}
	b.clear(made.address, t)
	return made.address
}

// sequence gives the parts of a slice for a string, a slice, an array or a pointer to an array.
func (b *builder) sequence(v ssa.Value) (first, length, capacity *value, elementSize int) {
	parts := b.operand(v)
	var array *types.Array
	switch t := v.Type().Underlying().(type) {
	case *types.Slice:
		return parts[0], parts[1], parts[2], layout.Size(t.Elem())
	case *types.Basic:
		return parts[0], parts[1], parts[1], 1
	case *types.Pointer:
		first, array = b.nonNil(parts[0]), t.Elem().Underlying().(*types.Array)
	case *types.Array:
		if array = t; isLarge(t) {
			first = parts[0]
		} else {
			first = b.newVariable(t, "").address
			b.store(first, t, parts)
		}
	}
	return first, integer(int(array.Len())), integer(int(array.Len())), layout.Size(array.Elem())
}

func (b *builder) elementAddress(of, index ssa.Value) *value {
	first, length, _, size := b.sequence(of)
	raise := check.IndexOf(index.Type())
	checked := b.inBounds(func(operands []uint64) { raise(int(operands[0]), int(operands[1])) }, b.cast(i64, b.scalar(index)), length)
	return b.element(first, checked, size)
}

func (b *builder) slice(instr *ssa.Slice) operand {
	first, length, capacity, size := b.sequence(instr.X)
	bound := func(v ssa.Value, otherwise *value) *value {
		if v == nil {
			return otherwise
		}
		return b.cast(i64, b.scalar(v))
	}
	low, high, limit := bound(instr.Low, integer(0)), bound(instr.High, length), bound(instr.Max, capacity)
	if instr.Low != nil || instr.High != nil {
		verify := check.BoundsOf(instr)
		raise := func(operands []uint64) {
			verify(int(operands[0]), int(operands[1]), int(operands[2]), int(operands[3]))
		}
		low = b.check("(u64)$0 > (u64)$1 || (u64)$1 > (u64)$2 || (u64)$2 > (u64)$3", raise, low, high, limit, capacity)
		// An empty result must not point past the end.
		first = b.element(first, b.compute(i64, "$0 < $1 ? $0 : 0", low, limit), size)
		high, limit = b.arithmetic(token.SUB, high, low), b.arithmetic(token.SUB, limit, low)
	}
	if layout.Is(instr.Type(), types.IsString) {
		return operand{first, high}
	}
	return operand{first, high, limit}
}
