package interp

import (
	"reflect"
	"unsafe"

	"stride/runtime/internal/layout"
)

// A table is the operations on one type of map, each of which takes the address of the map's variable.
type table interface {
	make(variable unsafe.Pointer)
	// get zeroes the element if the key is absent.
	get(variable, key, element unsafe.Pointer) (found bool)
	set(variable, key, element unsafe.Pointer)
	delete(variable, key unsafe.Pointer)
}

// tableAs is for a map that is laid out as a map[K]E is, and whose keys are equal when the Ks are.
type tableAs[K comparable, E any] struct{}

func (tableAs[K, E]) make(variable unsafe.Pointer) { *(*map[K]E)(variable) = map[K]E{} }

func (tableAs[K, E]) get(variable, key, element unsafe.Pointer) (found bool) {
	*(*E)(element), found = (*(*map[K]E)(variable))[*(*K)(key)]
	return found
}

func (tableAs[K, E]) set(variable, key, element unsafe.Pointer) {
	(*(*map[K]E)(variable))[*(*K)(key)] = *(*E)(element)
}

func (tableAs[K, E]) delete(variable, key unsafe.Pointer) { delete(*(*map[K]E)(variable), *(*K)(key)) }

// commonTable gives the table and the native type for the maps that programs use most, or else nil.
// Going through reflect takes three times as long.
func commonTable(key, elem *Type) (table, reflect.Type) {
	switch {
	case key.erased.Kind() == reflect.String:
		return tableWith[string](elem)
	case !isWholeNumbers(key.erased):
	case isLaidOutAs[uint8](key):
		return tableWith[uint8](elem)
	case isLaidOutAs[uint32](key):
		return tableWith[uint32](elem)
	case isLaidOutAs[uint64](key):
		return tableWith[uint64](elem)
	case isLaidOutAs[[2]uint64](key):
		return tableWith[[2]uint64](elem)
	}
	return nil, nil
}

func tableWith[K comparable](elem *Type) (table, reflect.Type) {
	switch {
	case elem.erased.Kind() == reflect.String:
		return tableOf[K, string]()
	case elem.erased.Kind() == reflect.Slice:
		return tableOf[K, []byte]()
	case elem.hasPointers && elem.size == layout.Word:
		return tableOf[K, unsafe.Pointer]()
	case elem.hasPointers:
	case isLaidOutAs[struct{}](elem):
		return tableOf[K, struct{}]()
	case isLaidOutAs[uint8](elem):
		return tableOf[K, uint8]()
	case isLaidOutAs[uint64](elem):
		return tableOf[K, uint64]()
	}
	return nil, nil
}

func tableOf[K comparable, E any]() (table, reflect.Type) {
	return tableAs[K, E]{}, reflect.TypeFor[map[K]E]()
}

func isLaidOutAs[T any](t *Type) bool {
	return t.erased.Size() == reflect.TypeFor[T]().Size() && t.erased.Align() == reflect.TypeFor[T]().Align()
}

// isWholeNumbers reports whether every byte of a t belongs to an integer, so that equal values have equal bytes.
func isWholeNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isWholeNumbers(t.Elem())
	case reflect.Struct:
		filled := uintptr(0)
		for field := range t.Fields() {
			if isWholeNumbers(field.Type) {
				filled += field.Type.Size()
			}
		}
		return filled == t.Size()
	}
	return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr
}

// anyTable serves for all maps.
type anyTable struct{ *mapType }

// reflectWork is what an operation through reflect counts as, in steps.
const reflectWork = 30

func (t anyTable) make(variable unsafe.Pointer) { t.at(variable).Set(reflect.MakeMap(t.erased)) }

func (t anyTable) get(variable, key, element unsafe.Pointer) bool {
	defer t.key.explainUncomparable(key)
	t.key.machine.work += reflectWork
	found := t.at(variable).MapIndex(t.key.at(key))
	if found.IsValid() {
		t.elem.at(element).Set(found)
	} else {
		t.elem.clear(element)
	}
	return found.IsValid()
}

func (t anyTable) set(variable, key, element unsafe.Pointer) {
	defer t.key.explainUncomparable(key)
	t.at(variable).SetMapIndex(t.key.at(key), t.elem.at(element))
}

func (t anyTable) delete(variable, key unsafe.Pointer) {
	defer t.key.explainUncomparable(key)
	t.at(variable).SetMapIndex(t.key.at(key), reflect.Value{})
}
