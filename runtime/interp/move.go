package interp

import (
	"reflect"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/internal/layout"
)

// smallValue is the size up to which a value is moved and cleared without reflect.
const smallValue = 256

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
	case size > smallValue:
		return func(dst, src unsafe.Pointer) { t.at(dst).Set(t.at(src)) }
	}
	isPointer := make([]bool, size/layout.Word)
	markPointers(t.erased, 0, isPointer)
	return func(dst, src unsafe.Pointer) {
		for word, pointer := range isPointer {
			to, from := unsafe.Add(dst, word*layout.Word), unsafe.Add(src, word*layout.Word)
			if pointer {
				*(*unsafe.Pointer)(to) = *(*unsafe.Pointer)(from)
			} else {
				*(*uint64)(to) = *(*uint64)(from)
			}
		}
	}
}

func markPointers(t reflect.Type, offset uintptr, isPointer []bool) {
	switch {
	case !core.TypeHoldsPointers(t):
	case t.Kind() == reflect.Array:
		for i := range uintptr(t.Len()) {
			markPointers(t.Elem(), offset+i*t.Elem().Size(), isPointer)
		}
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			markPointers(field.Type, offset+field.Offset, isPointer)
		}
	case t.Kind() == reflect.Interface:
		isPointer[offset/layout.Word], isPointer[offset/layout.Word+1] = true, true
	default:
		isPointer[offset/layout.Word] = true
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
