package interp

import (
	"fmt"
	"go/types"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/core"
	"stride/runtime/internal/layout"
	"stride/runtime/protocol"
)

// checkBytes refuses an allocation that would by itself pass the memory limit.
func (m *Machine) checkBytes(size int) {
	if m.MemoryLimit > 0 && int64(size) > m.MemoryLimit {
		m.abort(protocol.MemoryLimit, "this needs %s; the memory limit is %s", core.Bytes(int64(size)), core.Bytes(m.MemoryLimit))
	}
}

func (m *Machine) checkRoom(t *Type, count int) {
	high, low := bits.Mul64(uint64(t.size), uint64(count))
	if high != 0 || low > math.MaxInt {
		low = math.MaxInt
	}
	m.checkBytes(int(low))
}

func (m *Machine) allocate(t *Type) unsafe.Pointer {
	m.checkRoom(t, 1)
	return t.allocate()
}

// pointer reads a pointer that is about to be followed.
func pointer(f *frame, i int) unsafe.Pointer {
	p := *(*unsafe.Pointer)(f.at(i))
	if p == nil {
		check.Nil()
	}
	return p
}

func (l *lowering) load(instr *ssa.UnOp) {
	l.host(l.typeOf(instr).access().load(l.reg(instr), l.reg(instr.X), 0))
}

func (l *lowering) memoryInstruction(instr ssa.Instruction) {
	m := l.m
	switch instr := instr.(type) {
	case *ssa.Alloc:
		l.variableFor(instr)
	case *ssa.Store:
		l.host(m.typeOf(layout.Elem(instr.Addr.Type())).access().store(l.reg(instr.Addr), 0, l.reg(instr.Val)))
	case *ssa.FieldAddr:
		l.fieldAddress(instr)
	case *ssa.Field:
		l.part(instr, instr.X, instr.Field)
	case *ssa.Extract:
		l.part(instr, instr.Tuple, instr.Index)
	case *ssa.IndexAddr:
		dst, address := l.reg(instr), l.elementAddress(instr.X, instr.Index)
		l.host(func(f *frame) { *reg[unsafe.Pointer](f, dst) = address(f) })
	case *ssa.Index:
		dst, address, move := l.reg(instr), l.elementAddress(instr.X, instr.Index), l.typeOf(instr).move
		l.host(func(f *frame) { move(f.regs[dst], address(f)) })
	case *ssa.Slice:
		l.slice(instr)
	case *ssa.MakeSlice:
		l.makeSlice(instr)
	case *ssa.SliceToArrayPointer:
		dst, src, wanted := l.reg(instr), l.reg(instr.X), int(layout.Elem(instr.Type()).Underlying().(*types.Array).Len())
		l.host(func(f *frame) {
			slice := reg[layout.Slice](f, src)
			check.ArrayLength(slice.Len, wanted)
			*reg[unsafe.Pointer](f, dst) = slice.Data
		})
	default:
		panic(fmt.Errorf("cannot lower %T", instr))
	}
}

func (l *lowering) variableFor(alloc *ssa.Alloc) {
	m, dst, t := l.m, l.reg(alloc), l.m.typeOf(layout.Elem(alloc.Type()))
	// A loop's variable is a new one in each iteration, and is copied from the last, which a phi points to.
	overlaps := slices.ContainsFunc(*alloc.Referrers(), func(user ssa.Instruction) bool {
		_, isPhi := user.(*ssa.Phi)
		return isPhi
	})
	// What is in the frame is not released until the function returns.
	onHeap := alloc.Heap || overlaps || t.size > smallValue || t.hasPointers && l.mayAllocateMuch
	if forLaunch := alloc.Heap && t.size <= listedValue && endsWithCall(alloc); onHeap && !forLaunch {
		l.host(func(f *frame) { *reg[unsafe.Pointer](f, dst) = m.allocate(t) })
		return
	}
	storage := l.newRegister(register{Type: t})
	l.host(func(f *frame) {
		t.clear(f.regs[storage])
		*reg[unsafe.Pointer](f, dst) = f.regs[storage]
	})
}

func (l *lowering) fieldAddress(instr *ssa.FieldAddr) {
	fields := layout.Elem(instr.X.Type()).Underlying().(*types.Struct)
	dst, src, offset := l.reg(instr), l.reg(instr.X), layout.Offsets(fields)[instr.Field]
	if field := fields.Field(instr.Field); field.Name() == "_" {
		// Blank fields stay zero, so that comparing and hashing may include them.
		t := l.m.typeOf(field.Type())
		l.host(func(f *frame) { *reg[unsafe.Pointer](f, dst) = t.allocate() })
		return
	}
	l.host(func(f *frame) { *reg[unsafe.Pointer](f, dst) = unsafe.Add(pointer(f, src), offset) })
}

func (l *lowering) part(part, whole ssa.Value, index int) {
	l.host(l.typeOf(part).access().copy(l.reg(part), l.reg(whole), l.typeOf(whole).offsets()[index]))
}

// sequence reads a string, a slice, an array or a pointer to an array as a slice.
func (l *lowering) sequence(v ssa.Value) (read func(f *frame) layout.Slice, elementSize int) {
	src := l.reg(v)
	switch t := v.Type().Underlying().(type) {
	case *types.Slice:
		return func(f *frame) layout.Slice { return *reg[layout.Slice](f, src) }, layout.Size(t.Elem())
	case *types.Array:
		length := int(t.Len())
		return func(f *frame) layout.Slice { return layout.Slice{Data: f.regs[src], Len: length, Cap: length} }, layout.Size(t.Elem())
	case *types.Pointer:
		array := t.Elem().Underlying().(*types.Array)
		length := int(array.Len())
		return func(f *frame) layout.Slice {
			return layout.Slice{Data: pointer(f, src), Len: length, Cap: length}
		}, layout.Size(array.Elem())
	}
	return func(f *frame) layout.Slice {
		text := *reg[string](f, src)
		return layout.Slice{Data: unsafe.Pointer(unsafe.StringData(text)), Len: len(text), Cap: len(text)}
	}, 1
}

func (l *lowering) elementAddress(of, index ssa.Value) func(f *frame) unsafe.Pointer {
	read, size := l.sequence(of)
	at, raise := l.integer(index), check.IndexOf(index.Type())
	return func(f *frame) unsafe.Pointer {
		slice, i := read(f), *reg[int](f, at)
		if uint(i) >= uint(slice.Len) {
			raise(i, slice.Len)
		}
		return unsafe.Add(slice.Data, i*size)
	}
}

func (l *lowering) slice(instr *ssa.Slice) {
	read, size := l.sequence(instr.X)
	bound := func(v ssa.Value) func(f *frame, otherwise int) int {
		if v == nil {
			return func(_ *frame, otherwise int) int { return otherwise }
		}
		at := l.integer(v)
		return func(f *frame, _ int) int { return *reg[int](f, at) }
	}
	dst, lowOf, highOf, limitOf := l.reg(instr), bound(instr.Low), bound(instr.High), bound(instr.Max)
	verify, isString := check.BoundsOf(instr), layout.Is(instr.Type(), types.IsString)
	if array, ok := instr.X.(*ssa.Alloc); ok && array.Comment == "makeslice" { // go/ssa's form of make with a constant capacity
		verify = func(_, length, capacity, _ int) { _ = make([]struct{}, length, capacity) }
	}
	l.host(func(f *frame) {
		whole := read(f)
		low, high, limit := lowOf(f, 0), highOf(f, whole.Len), limitOf(f, whole.Cap)
		verify(low, high, limit, whole.Cap)
		if low < limit { // an empty result must not point past the end
			whole.Data = unsafe.Add(whole.Data, low*size)
		}
		if isString {
			*reg[string](f, dst) = unsafe.String((*byte)(whole.Data), high-low)
		} else {
			*reg[layout.Slice](f, dst) = layout.Slice{Data: whole.Data, Len: high - low, Cap: limit - low}
		}
	})
}

func (l *lowering) makeSlice(instr *ssa.MakeSlice) {
	m, elem := l.m, l.m.typeOf(layout.Elem(instr.Type()))
	dst, lengthAt, capacityAt, sliceType := l.reg(instr), l.integer(instr.Len), l.integer(instr.Cap), reflect.SliceOf(elem.erased)
	const addressable = 1 << 48
	outOfRange := func(count int) bool { return count < 0 || elem.size > 0 && count > addressable/elem.size }
	l.host(func(f *frame) {
		length, capacity := *reg[int](f, lengthAt), *reg[int](f, capacityAt)
		switch {
		case outOfRange(length):
			panic(check.Errorf("makeslice: len out of range"))
		case outOfRange(capacity) || capacity < length:
			panic(check.Errorf("makeslice: cap out of range"))
		}
		m.checkRoom(elem, capacity)
		data := reflect.MakeSlice(sliceType, length, capacity).UnsafePointer()
		*reg[layout.Slice](f, dst) = layout.Slice{Data: data, Len: length, Cap: capacity}
	})
}
