package interp

import (
	"fmt"
	"go/types"
	"iter"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/types/typeutil"

	"stride/runtime/internal/core"
	"stride/runtime/internal/layout"
	"stride/runtime/library"
	"stride/runtime/library/format"
)

// Type is a Go type at run time. Identical types have one Type.
type Type struct {
	Go types.Type
	// erased has Go's size, pointers and comparability, and is never recursive: a pointer is
	// an unsafe.Pointer, a func holds a *Closure, an interface is an any, and all slices and all maps are alike.
	erased reflect.Type
	// native is the very same type in this process, if it has one whose values need no conversion.
	native      reflect.Type
	size        int
	hasPointers bool
	isWord      bool // and no pointer
	// pointers has the offset of each, unless the type is large.
	pointers []uintptr
	// holder is for the native type if there is one, and else for the erased.
	holder      holder
	pointerType unsafe.Pointer // of a pointer to the erased type, as an any holds it
	// move copies a value, keeping the garbage collector informed.
	move       func(dst, src unsafe.Pointer)
	methods    map[string]*function
	signatures map[string]string // of exported methods, as reflect spells them
	machine    *Machine
}

type typeTable struct {
	byGo     typeutil.Map
	byNative map[unsafe.Pointer]*Type // by holder.dynamicType
}

func (m *Machine) typeOf(t types.Type) *Type {
	t = types.Default(types.Unalias(t))
	if known := m.types.byGo.At(t); known != nil {
		return known.(*Type)
	}
	result := newType(m.erase(t))
	result.Go, result.native, result.machine = t, nativeType(t), m
	if result.size > listedValue {
		result.move = m.counted(result.move, result.size)
	}
	m.types.byGo.Set(t, result)
	if result.native != nil {
		result.holder = holderOf(result.native)
		if m.types.byNative == nil {
			m.types.byNative = map[unsafe.Pointer]*Type{}
		}
		m.types.byNative[result.holder.dynamicType] = result
	}
	return result
}

func newType(erased reflect.Type) *Type {
	t := &Type{erased: erased, size: int(erased.Size()), hasPointers: core.TypeHoldsPointers(erased), holder: holderOf(erased)}
	t.pointerType = holderOf(reflect.PointerTo(erased)).dynamicType
	if t.isWord = t.size == layout.Word && !t.hasPointers; t.size <= listedValue {
		t.pointers = appendPointers(nil, erased, 0)
	}
	t.move = mover(t)
	return t
}

// resultsOf is the type of a call: the one result, or else a tuple.
func resultsOf(signature *types.Signature) types.Type {
	if signature.Results().Len() == 1 {
		return signature.Results().At(0).Type()
	}
	return signature.Results()
}

func basicType(kind types.BasicKind) reflect.Type {
	switch kind {
	case types.UntypedNil:
		kind = types.UnsafePointer
	case types.Invalid: // an unused part of a tuple
		return reflect.TypeFor[struct{}]()
	}
	return format.BasicType(kind)
}

func structOf(parts []reflect.Type) reflect.Type {
	fields := make([]reflect.StructField, len(parts))
	for i, part := range parts {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: part}
	}
	return reflect.StructOf(fields)
}

func (m *Machine) erase(t types.Type) reflect.Type {
	eraseAll := func(fields iter.Seq[*types.Var]) reflect.Type {
		var parts []reflect.Type
		for field := range fields {
			parts = append(parts, m.typeOf(field.Type()).erased)
		}
		return structOf(parts)
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return basicType(t.Kind())
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Map:
		return reflect.TypeFor[map[int]int]()
	case *types.Signature:
		return reflect.TypeFor[func()]()
	case *types.Interface:
		return reflect.TypeFor[any]()
	case *types.Array:
		return reflect.ArrayOf(int(t.Len()), m.typeOf(t.Elem()).erased)
	case *types.Tuple:
		return eraseAll(t.Variables())
	case *types.Struct:
		return eraseAll(t.Fields())
	}
	// Pointers, and go/ssa's own types for iterators and stacks of deferred calls.
	return reflect.TypeFor[unsafe.Pointer]()
}

func nativeType(t types.Type) reflect.Type {
	wrap := func(elem types.Type, of func(reflect.Type) reflect.Type) reflect.Type {
		if native := nativeType(elem); native != nil {
			return of(native)
		}
		return nil
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return basicType(t.Kind())
	case *types.Named:
		if _, isFunc := t.Underlying().(*types.Signature); !isFunc && !types.IsInterface(t) && t.Obj().Pkg() != nil {
			return library.Type(t.Obj().Pkg().Path(), t.Obj().Name())
		}
	case *types.Interface:
		if t.Empty() {
			return reflect.TypeFor[any]()
		}
	case *types.Pointer:
		return wrap(t.Elem(), reflect.PointerTo)
	case *types.Slice:
		return wrap(t.Elem(), reflect.SliceOf)
	case *types.Array:
		return wrap(t.Elem(), func(elem reflect.Type) reflect.Type { return reflect.ArrayOf(int(t.Len()), elem) })
	case *types.Map:
		if key := nativeType(t.Key()); key != nil {
			return wrap(t.Elem(), func(elem reflect.Type) reflect.Type { return reflect.MapOf(key, elem) })
		}
	}
	return nil
}

func (t *Type) allocate() unsafe.Pointer {
	if !t.hasPointers {
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (t.size+layout.Word-1)/layout.Word)))
	}
	if t.size == layout.Word {
		return unsafe.Pointer(new(unsafe.Pointer))
	}
	return reflect.New(t.erased).UnsafePointer()
}

// offsets gives the offset of each part of a struct or a tuple.
func (t *Type) offsets() []int64 {
	if s, ok := t.Go.Underlying().(*types.Struct); ok {
		return layout.Offsets(s)
	}
	var offsets []int64
	for field := range t.erased.Fields() {
		offsets = append(offsets, int64(field.Offset))
	}
	return offsets
}
