package interp

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
	"stride/runtime/library"
)

// Native code reads and writes the interpreter's memory in place. Only
// interfaces and funcs are held differently, and are converted as they cross.

// A sentinel is a library's variable of type error, such as strconv.ErrRange. The program has
// a copy, laid out as an any, which stands for the original wherever native code returns that.
type sentinel struct {
	original any
	copy     *any
}

// nativeVariable returns the address of a library's variable, or nil if g is not one.
func (m *Machine) nativeVariable(g *ssa.Global) unsafe.Pointer {
	symbol := library.Symbol(g.Pkg.Pkg.Path(), g.Name())
	if symbol == nil {
		return nil
	}
	if err, ok := symbol.(*error); ok {
		variable := new(any(*err))
		m.sentinels = append(m.sentinels, sentinel{*err, variable})
		return unsafe.Pointer(variable)
	}
	return reflect.ValueOf(symbol).UnsafePointer()
}

// nativeFunction binds a function that has no body.
func (m *Machine) nativeFunction(fn *ssa.Function) callable {
	call := m.callableOf(m.symbol(fn))
	size, allocates := map[string]int{"Grow": 1, "Perm": layout.Word}[fn.Name()]
	if !allocates {
		return call
	}
	return func(_ *Closure, args addresses, result unsafe.Pointer) {
		m.checkRoom(&Type{size: size}, max(0, *(*int)(args[len(args)-1])))
		call(nil, args, result)
	}
}

func (m *Machine) symbol(fn *ssa.Function) reflect.Value {
	if receiver := fn.Signature.Recv(); receiver != nil {
		method, _ := nativeType(receiver.Type()).MethodByName(fn.Name())
		return method.Func
	}
	native := m.supplied(fn.String())
	if native == nil {
		native = library.Symbol(fn.Pkg.Pkg.Path(), fn.Name())
	}
	if native == nil {
		panic(fmt.Errorf("the library has no %v", fn))
	}
	return reflect.ValueOf(native)
}

// callableOf lets the program call a native function.
func (m *Machine) callableOf(native reflect.Value) callable {
	if call := m.direct(native.Interface()); call != nil {
		return call
	}
	params, results, call := slices.Collect(native.Type().Ins()), resultTuple(native.Type()), native.Call
	if native.Type().IsVariadic() {
		call = native.CallSlice
	}
	return func(_ *Closure, args addresses, result unsafe.Pointer) {
		m.work += 3 * reflectWork
		in := make([]reflect.Value, len(params))
		for i, param := range params {
			in[i] = m.toNative(param, args[i])
		}
		for i, value := range call(in) {
			m.fromNative(unsafe.Add(result, results.Field(i).Offset), value)
		}
	}
}

// nativeFunc lets native code call the program, through a func of type t.
func (m *Machine) nativeFunc(t reflect.Type, closure *Closure) reflect.Value {
	if function := m.directCallback(t, closure); function != nil {
		return reflect.ValueOf(function)
	}
	results := resultTuple(t)
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		args, result := make(addresses, len(in)), reflect.New(results).UnsafePointer()
		for i, value := range in {
			args[i] = reflect.New(held(value.Type())).UnsafePointer()
			m.fromNative(args[i], value)
		}
		m.callBack(closure, args, result)
		out := make([]reflect.Value, t.NumOut())
		for i := range out {
			out[i] = m.toNative(t.Out(i), unsafe.Add(result, results.Field(i).Offset))
		}
		return out
	})
}

// callBack calls the program from native code, which stands between the two frames as a function would.
func (m *Machine) callBack(closure *Closure, args addresses, result unsafe.Pointer) {
	caller := m.top
	if caller == nil {
		caller = &frame{}
	}
	caller.callingBack++
	m.depth += callbackDepth
	defer func() {
		caller.callingBack--
		m.depth -= callbackDepth
	}()
	closure.call(args, result)
}

// held is a type whose memory can hold what the interpreter makes of a native type.
func held(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Interface {
		return reflect.TypeFor[any]()
	}
	return t
}

func resultTuple(function reflect.Type) reflect.Type {
	var results []reflect.Type
	for result := range function.Outs() {
		results = append(results, held(result))
	}
	return structOf(results)
}

func (m *Machine) toNative(t reflect.Type, address unsafe.Pointer) reflect.Value {
	switch {
	case t.Kind() == reflect.Interface && t.NumMethod() > 0:
		variable := reflect.New(t).Elem()
		if value := *(*any)(address); value != nil {
			variable.Set(reflect.ValueOf(m.adapt(value, t)))
		}
		return variable
	case t.Kind() == reflect.Func && *(**Closure)(address) != nil:
		return m.nativeFunc(t, *(**Closure)(address))
	}
	return reflect.NewAt(t, address).Elem()
}

func (m *Machine) fromNative(address unsafe.Pointer, value reflect.Value) {
	switch {
	case value.Kind() == reflect.Interface:
		*(*any)(address) = m.adopt(value.Interface())
	case value.Kind() == reflect.Func && !value.IsNil():
		*(**Closure)(address) = closureOf(m.callableOf(value))
	default:
		reflect.NewAt(value.Type(), address).Elem().Set(value)
	}
}

// adopt gives what the program sees of an interface value from native code.
func (m *Machine) adopt(value any) any {
	if err, ok := value.(*errorAdapter); ok {
		return err.value
	}
	for _, s := range m.sentinels {
		if value == s.original {
			return *s.copy
		}
	}
	return value
}

func closureOf(call callable) *Closure { return &Closure{function: &function{call: call}} }
