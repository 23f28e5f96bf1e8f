package interp

import (
	"reflect"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/internal/layout"
)

const (
	// smallValue is the size up to which a value is cleared without reflect.
	smallValue = 256
	// listedValue is the size up to which a type lists its pointers.
	listedValue = 2048
)

var zeros [smallValue / layout.Word]uint64

func moveAs[T any](dst, src unsafe.Pointer) { *(*T)(dst) = *(*T)(src) }

func mover(t *Type) func(dst, src unsafe.Pointer) {
	size := t.size
	switch {
	case !t.hasPointers && size == 1:
		return moveAs[uint8]
	case !t.hasPointers && size == 4:
		return moveAs[[4]byte]
	case !t.hasPointers && size == 8:
		return moveAs[[8]byte]
	case !t.hasPointers:
		return func(dst, src unsafe.Pointer) {
			copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
		}
	case size == layout.Word:
		return moveAs[unsafe.Pointer]
	case t.erased.Kind() == reflect.String:
		return moveAs[string]
	case t.erased.Kind() == reflect.Slice:
		return moveAs[[]byte]
	case t.erased.Kind() == reflect.Interface:
		return moveAs[any]
	case t.pointers == nil:
		return func(dst, src unsafe.Pointer) { t.at(dst).Set(t.at(src)) }
	}
	// The collector hears of the pointers first. Copying them again, in whole words, then changes nothing.
	return func(dst, src unsafe.Pointer) {
		for _, offset := range t.pointers {
			*(*unsafe.Pointer)(unsafe.Add(dst, offset)) = *(*unsafe.Pointer)(unsafe.Add(src, offset))
		}
		copy(unsafe.Slice((*uint64)(dst), size/layout.Word), unsafe.Slice((*uint64)(src), size/layout.Word))
	}
}

// counted has the move of a large value count as the steps that would take as long, so that a loop of those is seen to be slow.
func (m *Machine) counted(move func(dst, src unsafe.Pointer), size int) func(dst, src unsafe.Pointer) {
	const bytesPerStep = 32
	return func(dst, src unsafe.Pointer) {
		m.work += size / bytesPerStep
		move(dst, src)
	}
}

// copy is move, with no call for a number.
func (t *Type) copy(dst, src unsafe.Pointer) {
	if t.isWord {
		*(*uint64)(dst) = *(*uint64)(src)
	} else {
		t.move(dst, src)
	}
}

// appendPointers lists the offsets of the pointers in a t that lies at an offset.
func appendPointers(offsets []uintptr, t reflect.Type, offset uintptr) []uintptr {
	switch {
	case !core.TypeHoldsPointers(t):
	case t.Kind() == reflect.Array:
		for i := range uintptr(t.Len()) {
			offsets = appendPointers(offsets, t.Elem(), offset+i*t.Elem().Size())
		}
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			offsets = appendPointers(offsets, field.Type, offset+field.Offset)
		}
	case t.Kind() == reflect.Interface:
		return append(offsets, offset, offset+layout.Word)
	default:
		return append(offsets, offset)
	}
	return offsets
}

// clearPointers keeps a dead value from holding anything alive.
func (t *Type) clearPointers(address unsafe.Pointer) {
	for _, offset := range t.pointers {
		*(*unsafe.Pointer)(unsafe.Add(address, offset)) = nil
	}
	if t.hasPointers && t.pointers == nil {
		t.clear(address)
	}
}

func (t *Type) clear(address unsafe.Pointer) {
	if t.size <= smallValue {
		t.move(address, unsafe.Pointer(&zeros))
	} else {
		t.at(address).SetZero()
	}
}

// clone copies a value to a new variable.
func (t *Type) clone(address unsafe.Pointer) unsafe.Pointer {
	fresh := t.allocate()
	t.move(fresh, address)
	return fresh
}
