package interp

import (
	"go/types"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"stride/runtime/internal/check"
	"stride/runtime/internal/layout"
	"stride/runtime/library/format"
)

// explainUncomparable is deferred around comparing or hashing the value at an address.
// If that fails, Go's message names an erased type, which this replaces with the program's.
func (t *Type) explainUncomparable(address unsafe.Pointer) {
	r := recover()
	if r == nil {
		return
	}
	if err, ok := r.(runtime.Error); ok {
		if culprit := t.firstUncomparable(address); culprit != nil {
			if lead, found := strings.CutSuffix(err.Error(), culprit.erased.String()); found {
				r = check.Error{Message: lead + format.TypeName(culprit.Go)}
			}
		}
	}
	panic(r)
}

// firstUncomparable finds the type, among those of the Boxes inside a value, that has no ==.
func (t *Type) firstUncomparable(address unsafe.Pointer) (culprit *Type) {
	switch u := t.Go.Underlying().(type) {
	case *types.Interface:
		if box, ok := (*(*any)(address)).(Box); ok {
			if !box.Type.erased.Comparable() {
				return box.Type
			}
			return box.Type.firstUncomparable(box.Address())
		}
	case *types.Array:
		elem := t.machine.typeOf(u.Elem())
		for i := 0; culprit == nil && i < int(u.Len()); i++ {
			culprit = elem.firstUncomparable(unsafe.Add(address, i*elem.size))
		}
	case *types.Struct:
		offsets := layout.Offsets(u)
		for i := 0; culprit == nil && i < len(offsets); i++ {
			culprit = t.machine.typeOf(u.Field(i).Type()).firstUncomparable(unsafe.Add(address, offsets[i]))
		}
	}
	return culprit
}

// equality compares two values of type t.
func (t *Type) equality() func(x, y unsafe.Pointer) bool {
	if t.erased.Kind() == reflect.Interface {
		return func(x, y unsafe.Pointer) bool {
			defer t.explainUncomparable(x)
			return *(*any)(x) == *(*any)(y)
		}
	}
	h := holderOf(t.erased)
	view := func(address unsafe.Pointer) (value any) {
		if h.direct {
			address = *(*unsafe.Pointer)(address)
		}
		*wordsOf(&value) = words{h.dynamicType, address}
		return value
	}
	return func(x, y unsafe.Pointer) bool {
		defer t.explainUncomparable(x)
		return view(x) == view(y)
	}
}
