package format

import (
	"fmt"
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"stride/runtime/library"
)

// shape is what printing needs to know of a type. Either declared or native is set.
type shape struct {
	declared types.Type
	native   reflect.Type

	name      string
	kind      reflect.Kind
	size      uintptr
	length    int
	key, elem *shape
	fields    []field
	methods   []string // those of fmt's interfaces that the type has
	plain     bool     // native, with no interface inside
}

type field struct {
	*shape
	label              string
	offset             uintptr
	exported, embedded bool
}

// value is a typed place in memory.
type value struct {
	*shape
	at unsafe.Pointer
}

func (s *shape) has(method string) bool { return slices.Contains(s.methods, method) }

func (p *Printer) open(operand any) value {
	if t, at := p.machine.Open(operand); t != nil {
		return value{p.declaredShape(t), at}
	}
	return p.copyOf(reflect.ValueOf(operand))
}

func (p *Printer) copyOf(native reflect.Value) value {
	place := reflect.New(native.Type())
	place.Elem().Set(native)
	return value{p.nativeShape(native.Type()), place.UnsafePointer()}
}

func (p *Printer) nativeShape(t reflect.Type) *shape {
	if known := p.shapes[t]; known != nil {
		return known
	}
	s := &shape{native: t, name: t.String(), kind: t.Kind(), size: t.Size()}
	p.shapes[t] = s
	switch s.kind {
	case reflect.Interface:
	case reflect.Struct:
		for f := range t.Fields() {
			s.fields = append(s.fields, field{p.nativeShape(f.Type), f.Name, f.Offset, f.IsExported(), f.Anonymous})
		}
		s.plain = !slices.ContainsFunc(s.fields, func(f field) bool { return !f.plain })
	case reflect.Map:
		s.key, s.elem = p.nativeShape(t.Key()), p.nativeShape(t.Elem())
		s.plain = s.key.plain && s.elem.plain
	case reflect.Array:
		s.length = t.Len()
		fallthrough
	case reflect.Slice, reflect.Pointer:
		s.elem = p.nativeShape(t.Elem())
		s.plain = s.elem.plain
	default:
		s.plain = true
	}
	for _, wanted := range []reflect.Type{
		reflect.TypeFor[fmt.Formatter](), reflect.TypeFor[fmt.GoStringer](), reflect.TypeFor[error](), reflect.TypeFor[fmt.Stringer](),
	} {
		if t.Implements(wanted) {
			s.methods = append(s.methods, wanted.Method(0).Name)
		}
	}
	return s
}

func (p *Printer) declaredShape(t types.Type) *shape {
	t = types.Unalias(t)
	if known := p.shapes[t]; known != nil {
		return known
	}
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		if native := library.Type(named.Obj().Pkg().Path(), named.Obj().Name()); native != nil {
			return p.nativeShape(native)
		}
	}
	sizes := types.SizesFor("gc", runtime.GOARCH)
	s := &shape{declared: t, name: TypeName(t), size: uintptr(sizes.Sizeof(t)), methods: printingMethods(t)}
	p.shapes[t] = s
	switch u := t.Underlying().(type) {
	case *types.Basic:
		s.kind = BasicType(u.Kind()).Kind()
	case *types.Struct:
		s.kind = reflect.Struct
		if native := nativeStruct(u); native != nil {
			s.fields = p.nativeShape(native).fields
			break
		}
		for i, offset := range sizes.Offsetsof(slices.Collect(u.Fields())) {
			f := u.Field(i)
			s.fields = append(s.fields, field{p.declaredShape(f.Type()), f.Name(), uintptr(offset), f.Exported(), f.Embedded()})
		}
	case *types.Array:
		s.kind, s.length, s.elem = reflect.Array, int(u.Len()), p.declaredShape(u.Elem())
	case *types.Slice:
		s.kind, s.elem = reflect.Slice, p.declaredShape(u.Elem())
	case *types.Pointer:
		s.kind, s.elem = reflect.Pointer, p.declaredShape(u.Elem())
	case *types.Map:
		s.kind, s.key, s.elem = reflect.Map, p.declaredShape(u.Key()), p.declaredShape(u.Elem())
	case *types.Interface:
		s.kind = reflect.Interface
	default:
		s.kind = reflect.Func
	}
	return s
}

// nativeStruct finds the library's type whose stub has these fields, as after type Date time.Time.
func nativeStruct(fields *types.Struct) reflect.Type {
	if fields.NumFields() == 0 || fields.Field(0).Pkg() == nil {
		return nil
	}
	pkg := fields.Field(0).Pkg()
	for _, name := range pkg.Scope().Names() {
		if native := library.Type(pkg.Path(), name); native != nil && pkg.Scope().Lookup(name).Type().Underlying() == fields {
			return native
		}
	}
	return nil
}

func printingMethods(t types.Type) (names []string) {
	for selection := range types.NewMethodSet(t).Methods() {
		name := selection.Obj().Name()
		switch name + " " + TypeName(selection.Type()) {
		case "String func() string", "Error func() string", "GoString func() string",
			"Format func(fmt.State, int32)", "Scan func(fmt.ScanState, int32) error":
			names = append(names, name)
		}
	}
	return names
}

// BasicType returns the native type of a basic kind that a value can have.
func BasicType(kind types.BasicKind) reflect.Type {
	return reflect.TypeOf([...]any{
		types.Bool: false, types.String: "", types.UnsafePointer: unsafe.Pointer(nil), types.Uintptr: uintptr(0),
		types.Int: 0, types.Int8: int8(0), types.Int16: int16(0), types.Int32: int32(0), types.Int64: int64(0),
		types.Uint: uint(0), types.Uint8: uint8(0), types.Uint16: uint16(0), types.Uint32: uint32(0), types.Uint64: uint64(0),
		types.Float32: float32(0), types.Float64: 0.0, types.Complex64: complex64(0), types.Complex128: 0i,
	}[kind])
}

// basic views a number, a string or a bool as its unnamed type.
func (v value) basic() reflect.Value {
	// The two packages number the kinds from Bool to Complex128 alike.
	kind := types.BasicKind(v.kind)
	if v.kind == reflect.String {
		kind = types.String
	}
	return reflect.NewAt(BasicType(kind), v.at).Elem()
}

func (s *shape) isBasic() bool { return s.kind <= reflect.Complex128 || s.kind == reflect.String }

// address is the first word of a pointer, a slice, a map or a function.
func (v value) address() unsafe.Pointer { return *(*unsafe.Pointer)(v.at) }

func (v value) field(f field) value { return value{f.shape, unsafe.Add(v.at, f.offset)} }

// elements gives the first element of an array or a slice, and their number.
func (v value) elements() (first unsafe.Pointer, count int) {
	if v.kind == reflect.Array {
		return v.at, v.length
	}
	return v.address(), len(*(*[]struct{})(v.at))
}

func (v value) element(i int) value {
	first, _ := v.elements()
	return value{v.elem, unsafe.Add(first, uintptr(i)*v.elem.size)}
}

// dynamic is the content of an interface.
func (v value) dynamic() any {
	if v.native != nil {
		return reflect.NewAt(v.native, v.at).Elem().Interface()
	}
	return *(*any)(v.at)
}

// bind sets *function to one of v's methods.
func (p *Printer) bind(v value, method string, function any) {
	if v.native == nil {
		p.machine.Bind(v.declared, v.at, method, function)
		return
	}
	reflect.ValueOf(function).Elem().Set(reflect.NewAt(v.native, v.at).Elem().MethodByName(method))
}
