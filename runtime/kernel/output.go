package kernel

import (
	"fmt"
	"go/types"
	"math"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// A message is values on their way out of a routine, to be printed or to be a panic's.
type message struct {
	args     []*value
	decoders []func(operands []uint64) any
}

func (m *message) decode(operands []uint64) []any {
	values := make([]any, len(m.decoders))
	for i, decode := range m.decoders {
		values[i] = decode(operands)
	}
	return values
}

func (b *builder) add(m *message, t types.Type, contents operand) {
	basic, ok := types.Unalias(types.Default(t)).(*types.Basic)
	isAllocation := t.String() == "*"+intrinsic.CorePath+".Allocation"
	if !ok && !isAllocation {
		b.here.refuse("a kernel can print or panic with only numbers, booleans and constant strings; convert this %s, or print its parts",
			types.TypeString(t, (*types.Package).Name))
	}
	if layout.Is(t, types.IsString) {
		text := b.textOf(contents)
		m.decoders = append(m.decoders, func([]uint64) any { return text })
		return
	}
	at := len(m.args)
	if m.args = append(m.args, contents...); len(m.args) > MaxOperands {
		b.here.refuse("a kernel can print at most %d numbers at once", MaxOperands)
	}
	m.decoders = append(m.decoders, func(operands []uint64) any {
		if isAllocation {
			return allocationIn(operands[at])
		}
		return decode(basic.Kind(), operands[at:])
	})
}

// allocationIn reads back a pointer that the routine was given, and that its caller still holds.
func allocationIn(operand uint64) *core.Allocation {
	return *(**core.Allocation)(unsafe.Pointer(&operand))
}

// decode reads operands, in which every float is a float64.
func decode(kind types.BasicKind, words []uint64) any {
	n, x := words[0], math.Float64frombits(words[0])
	switch kind {
	case types.Complex64:
		return complex64(complex(x, math.Float64frombits(words[1])))
	case types.Complex128:
		return complex(x, math.Float64frombits(words[1]))
	}
	return [...]any{
		types.Bool: n != 0, types.Float32: float32(x), types.Float64: x, types.Uintptr: uintptr(n),
		types.Int: int(n), types.Int8: int8(n), types.Int16: int16(n), types.Int32: int32(n), types.Int64: int64(n),
		types.Uint: uint(n), types.Uint8: uint8(n), types.Uint16: uint16(n), types.Uint32: uint32(n), types.Uint64: n,
	}[kind]
}

func (b *builder) addInterface(m *message, boxed operand) {
	if boxed[0].op != opStatic {
		b.here.refuse(noInterfaces)
	}
	b.add(m, boxed[0].static.dynamic, boxed[0].static.contents)
}

// raise is the built-in panic.
func (b *builder) raise(boxed operand) {
	var m message
	b.addInterface(&m, boxed)
	b.check("1", func(operands []uint64) { panic(m.decode(operands)[0]) }, append(m.args, truth(true))...)
}

func (b *builder) emitPrint(m *message, stderr bool, format func(values ...any) string) {
	site := &Site{Print: func(operands []uint64) (string, bool) { return format(m.decode(operands)...), stderr }}
	b.emit(&value{op: opPrint, args: m.args, site: site})
}

// fail is core.Fail.
func (b *builder) fail(args []ssa.Value) {
	m := b.formatted(args)
	b.check("1", func(operands []uint64) {
		values := m.decode(operands)
		core.Fail(values[0].(string), values[1:]...)
	}, append(m.args, truth(true))...)
}

// formatted gathers the arguments of a variadic call: a format, if it has one, and then the rest.
func (b *builder) formatted(args []ssa.Value) *message {
	m := new(message)
	if len(args) > 1 {
		b.add(m, args[0].Type(), b.operand(args[0]))
	}
	for _, boxed := range b.variadic(args[len(args)-1]) {
		b.addInterface(m, b.operand(boxed))
	}
	return m
}

// printCall builds a call of a function of package fmt, if it is one that a kernel may call.
func (b *builder) printCall(name string, args []ssa.Value) bool {
	format := map[string]func(...any) string{"Print": fmt.Sprint, "Println": fmt.Sprintln}[name]
	if name == "Printf" {
		format = func(values ...any) string { return fmt.Sprintf(values[0].(string), values[1:]...) }
	}
	if format == nil {
		return false
	}
	b.emitPrint(b.formatted(args), false, format)
	return true
}

// variadic finds the arguments that go/ssa has put in a slice for a call.
func (b *builder) variadic(arg ssa.Value) []ssa.Value {
	if _, isNil := arg.(*ssa.Const); isNil {
		return nil
	}
	var array *ssa.Alloc
	if slice, ok := arg.(*ssa.Slice); ok {
		array, _ = slice.X.(*ssa.Alloc)
	}
	if array == nil || array.Comment != "varargs" {
		b.here.refuse(noInterfaces)
	}
	var values []ssa.Value
	for _, user := range *array.Referrers() {
		if element, ok := user.(*ssa.IndexAddr); ok {
			values = append(values, (*element.Referrers())[0].(*ssa.Store).Val)
		}
	}
	return values
}

func (b *builder) printBuiltin(name string, args []ssa.Value) {
	var m message
	for _, arg := range args {
		b.add(&m, arg.Type(), b.operand(arg))
	}
	format := fmt.Sprintln
	if name == "print" {
		format = func(values ...any) string { return fmt.Sprintf(strings.Repeat("%v", len(values)), values...) }
	}
	b.emitPrint(&m, true, format)
}
