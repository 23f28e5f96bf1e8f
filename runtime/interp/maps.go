package interp

import (
	"go/types"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
)

// mapType is a map of keys and elements that are laid out as the program's, and are equal when those are.
// Native code may know the same map by another type, but only ever walks through it.
type mapType struct {
	*Type
	table
	key, elem *Type
}

func (m *Machine) mapOf(t types.Type) *mapType {
	key, elem := m.typeOf(t.Underlying().(*types.Map).Key()), m.typeOf(layout.Elem(t))
	if table, native := commonTable(key, elem); table != nil {
		return &mapType{newType(native), table, newType(native.Key()), newType(native.Elem())}
	}
	result := &mapType{Type: newType(reflect.MapOf(key.erased, elem.erased)), key: key, elem: elem}
	result.table = anyTable{result}
	return result
}

func (l *lowering) mapInstruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.MakeMap:
		dst, t := l.reg(instr), l.m.mapOf(instr.Type())
		l.host(func(f *frame) { t.make(f.regs[dst]) })
	case *ssa.MapUpdate:
		table, key, value, t := l.reg(instr.Map), l.reg(instr.Key), l.reg(instr.Value), l.m.mapOf(instr.Map.Type())
		l.host(func(f *frame) { t.set(f.regs[table], f.regs[key], f.regs[value]) })
	case *ssa.Lookup:
		l.lookup(instr)
	case *ssa.Range:
		l.beginRange(instr)
	case *ssa.Next:
		l.next(instr)
	}
}

func (l *lowering) lookup(instr *ssa.Lookup) {
	dst, table, key, t := l.reg(instr), l.reg(instr.X), l.reg(instr.Index), l.m.mapOf(instr.X.Type())
	setOK := l.okSetter(instr, instr.CommaOk)
	l.host(func(f *frame) { setOK(f, t.get(f.regs[table], f.regs[key], f.regs[dst])) })
}

// okSetter sets the second part of a (value, ok) tuple, if v is one.
func (l *lowering) okSetter(v ssa.Value, commaOK bool) func(f *frame, ok bool) {
	if !commaOK {
		return func(*frame, bool) {}
	}
	dst, offset := l.reg(v), l.typeOf(v).offsets()[1]
	return func(f *frame, ok bool) { *(*bool)(unsafe.Add(f.regs[dst], offset)) = ok }
}

func (l *lowering) beginRange(instr *ssa.Range) {
	dst, src := l.reg(instr), l.reg(instr.X)
	if layout.Is(instr.X.Type(), types.IsString) {
		l.host(func(f *frame) { *reg[*layout.Cursor](f, dst) = &layout.Cursor{Text: *reg[string](f, src)} })
		return
	}
	t := l.m.mapOf(instr.X.Type())
	l.host(func(f *frame) {
		table := *reg[unsafe.Pointer](f, src) // the iterator must not see the register change
		*reg[*reflect.MapIter](f, dst) = t.at(unsafe.Pointer(&table)).MapRange()
	})
}

// next sets an (ok, key, value) tuple, whose unused parts have no type.
func (l *lowering) next(instr *ssa.Next) {
	dst, src, offsets := l.reg(instr), l.reg(instr.Iter), l.typeOf(instr).offsets()
	used := func(part int) bool { return instr.Type().(*types.Tuple).At(part).Type() != types.Typ[types.Invalid] }
	wantsKey, wantsValue := used(1), used(2)
	if instr.IsString {
		l.host(func(f *frame) {
			iterator := *reg[*layout.Cursor](f, src)
			char, size := utf8.DecodeRuneInString(iterator.Text[iterator.At:])
			*reg[bool](f, dst) = size > 0
			if wantsKey {
				*(*int)(unsafe.Add(f.regs[dst], offsets[1])) = iterator.At
			}
			if wantsValue {
				*(*rune)(unsafe.Add(f.regs[dst], offsets[2])) = char
			}
			iterator.At += size
		})
		return
	}
	t := l.m.mapOf(instr.Iter.(*ssa.Range).X.Type())
	l.host(func(f *frame) {
		iterator := *reg[*reflect.MapIter](f, src)
		more := iterator.Next()
		*reg[bool](f, dst) = more
		if more && wantsKey {
			t.key.at(unsafe.Add(f.regs[dst], offsets[1])).SetIterKey(iterator)
		}
		if more && wantsValue {
			t.elem.at(unsafe.Add(f.regs[dst], offsets[2])).SetIterValue(iterator)
		}
	})
}
