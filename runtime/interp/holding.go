package interp

import (
	"reflect"
	"unsafe"
)

// Box is how an interface holds a value whose type has no native counterpart.
// Boxes compare and hash as the values that they stand for.
type Box struct {
	Type  *Type
	Value any // of the erased type
}

// Address returns the address of a copy of the value.
func (b Box) Address() unsafe.Pointer { return b.Type.clone(b.Type.holder.contents(&b.Value)) }

// words is how Go lays out an any. Making one by hand is several times faster than reflect.
type words struct{ dynamicType, data unsafe.Pointer }

func wordsOf(value *any) *words { return (*words)(unsafe.Pointer(value)) }

// A holder says how an any holds the values of one native type.
type holder struct {
	dynamicType unsafe.Pointer
	// direct says that the second word is the value itself, and not its address.
	direct bool
}

func holderOf(t reflect.Type) holder {
	// A reflect.Type points to the same descriptor as an any does.
	h := holder{dynamicType: reflect.ValueOf(t).UnsafePointer()}
	if t.Size() == unsafe.Sizeof(h.dynamicType) {
		zero := reflect.Zero(t).Interface()
		h.direct = wordsOf(&zero).data == nil
	}
	return h
}

func (h holder) contents(value *any) unsafe.Pointer {
	if h.direct {
		return unsafe.Pointer(&wordsOf(value).data)
	}
	return wordsOf(value).data
}

// pack puts the value at an address in an interface.
func (t *Type) pack(address unsafe.Pointer) (value any) {
	switch {
	case t.erased.Kind() == reflect.Interface:
		return *(*any)(address)
	case t.holder.direct:
		*wordsOf(&value) = words{t.holder.dynamicType, *(*unsafe.Pointer)(address)}
	default:
		*wordsOf(&value) = words{t.holder.dynamicType, t.clone(address)}
	}
	if t.native == nil {
		return Box{t, value}
	}
	return value
}

// contents is the address, not to be written to, of the value of type t in an interface.
func (t *Type) contents(value *any) unsafe.Pointer {
	if t.native == nil {
		value = &(*Box)(wordsOf(value).data).Value
	}
	return t.holder.contents(value)
}

// dynamicType is nil for nil, and for a native type that the program cannot name.
func (m *Machine) dynamicType(value any) *Type {
	if box, ok := value.(Box); ok {
		return box.Type
	}
	return m.types.byNative[wordsOf(&value).dynamicType]
}

// holds reports whether the dynamic type of an interface value is t.
func (t *Type) holds(value any) bool {
	if box, ok := value.(Box); ok {
		return box.Type == t
	}
	return t.native != nil && wordsOf(&value).dynamicType == t.holder.dynamicType
}

// at is the variable of type t at an address.
func (t *Type) at(address unsafe.Pointer) reflect.Value {
	var pointer any
	*wordsOf(&pointer) = words{t.pointerType, address}
	return reflect.ValueOf(pointer).Elem()
}
