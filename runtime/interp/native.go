package interp

import (
	"fmt"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/library"
)

// nativeVariable returns the address of a library's variable, or nil if g is not one.
func nativeVariable(_ *Machine, g *ssa.Global) unsafe.Pointer {
	symbol := library.Symbol(g.Pkg.Pkg.Path(), g.Name())
	if symbol == nil {
		return nil
	}
	variable := reflect.ValueOf(symbol)
	if variable.Elem().Kind() == reflect.Interface {
		return unsafe.Pointer(new(variable.Elem().Interface()))
	}
	return variable.UnsafePointer()
}

// nativeFunction binds a function that has no body.
func (m *Machine) nativeFunction(fn *ssa.Function) callable {
	var native reflect.Value
	if receiver := fn.Signature.Recv(); receiver != nil {
		method, _ := nativeType(receiver.Type()).MethodByName(fn.Name())
		native = method.Func
	} else if printer := m.printers()[fn.String()]; printer != nil {
		native = reflect.ValueOf(printer)
	} else {
		native = reflect.ValueOf(library.Symbol(fn.Pkg.Pkg.Path(), fn.Name()))
	}
	if !native.IsValid() {
		panic(fmt.Errorf("the library has no %v", fn))
	}
	return func(_ *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
		m.callNative(native, fn.Signature, args, result)
	}
}

func (m *Machine) printers() map[string]any {
	return map[string]any{
		"fmt.Print":   func(args ...any) (int, error) { return fmt.Fprint(m.Stdout, args...) },
		"fmt.Println": func(args ...any) (int, error) { return fmt.Fprintln(m.Stdout, args...) },
		"fmt.Printf":  func(format string, args ...any) (int, error) { return fmt.Fprintf(m.Stdout, format, args...) },
	}
}

func (m *Machine) callNative(native reflect.Value, signature *types.Signature, args []unsafe.Pointer, result unsafe.Pointer) {
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		t := native.Type().In(i)
		if t.Kind() == reflect.Interface {
			in[i] = reflect.New(t).Elem()
			if value := *(*any)(arg); value != nil {
				in[i].Set(reflect.ValueOf(value))
			}
		} else {
			in[i] = reflect.NewAt(t, arg).Elem()
		}
	}
	call := native.Call
	if native.Type().IsVariadic() {
		call = native.CallSlice
	}
	out := call(in)
	offsets := []int64{0}
	if len(out) > 1 {
		offsets = m.typeOf(signature.Results()).offsets()
	}
	for i, value := range out {
		if address := unsafe.Add(result, offsets[i]); value.Kind() == reflect.Interface {
			*(*any)(address) = value.Interface()
		} else {
			reflect.NewAt(value.Type(), address).Elem().Set(value)
		}
	}
}

// Format prints a value through its String or Error method, if it has one.
func (b Box) Format(state fmt.State, verb rune) {
	value := b.Value
	for _, name := range []string{"String", "Error"} {
		if b.Type.machine.program.MethodSets.MethodSet(b.Type.Go).Lookup(nil, name) != nil {
			text := new(string)
			b.Type.method(nil, name).call(nil, []unsafe.Pointer{b.Address()}, unsafe.Pointer(text))
			value = *text
		}
	}
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), value)
}
