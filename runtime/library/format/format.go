// Package format is fmt for values whose types exist only in an interpreter.
//
// The real fmt learns a value's name, fields and methods by reflection, which
// an interpreted type does not have. A [Printer] walks such a value itself,
// guided by its go/types type, and hands each number, string and address to the
// real fmt, which so decides all that flags, widths and precisions mean.
package format

import (
	"fmt"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

// Machine is the interpreter that holds the values. It lays them out as Go
// does, except that every interface is an any.
type Machine interface {
	// Open returns the type and the address of the value in an interface, or nil if the value is native.
	Open(value any) (types.Type, unsafe.Pointer)
	// Entries gives the address of each key and element of the map at an address.
	Entries(t types.Type, at unsafe.Pointer) iter.Seq2[unsafe.Pointer, unsafe.Pointer]
	// Bind sets *function, a native func variable, to a method of the value at an address.
	Bind(t types.Type, at unsafe.Pointer, method string, function any)
	// Catch calls run. If the program panics in it, Catch recovers, and returns the panic's value.
	Catch(run func()) (value any, panicked bool)
	// TooDeep ends the program, which is printing a value that contains itself.
	TooDeep()
}

// Printer formats and scans for one Machine. It is not safe for concurrent use.
type Printer struct {
	machine Machine
	shapes  map[any]*shape // by types.Type or reflect.Type
}

// New returns a Printer for the values of machine.
func New(machine Machine) *Printer { return &Printer{machine, map[any]*shape{}} }

// Forget drops what is known of types, after one has been given a new method.
func (p *Printer) Forget() { clear(p.shapes) }

// Append is fmt.Append.
func (p *Printer) Append(text []byte, operands ...any) []byte {
	if p.allPlain(operands) {
		return fmt.Append(text, operands...)
	}
	out := output{Printer: p, text: text}
	afterString := true
	for _, operand := range operands {
		isString := operand != nil && p.open(operand).kind == reflect.String
		if !isString && !afterString {
			out.write(" ")
		}
		out.operand(operand, directive{verb: 'v'})
		afterString = isString
	}
	return out.text
}

// Appendln is fmt.Appendln.
func (p *Printer) Appendln(text []byte, operands ...any) []byte {
	if p.allPlain(operands) {
		return fmt.Appendln(text, operands...)
	}
	out := output{Printer: p, text: text}
	for i, operand := range operands {
		if i > 0 {
			out.write(" ")
		}
		out.operand(operand, directive{verb: 'v'})
	}
	return append(out.text, '\n')
}

// Appendf is fmt.Appendf.
func (p *Printer) Appendf(text []byte, format string, operands ...any) []byte {
	if p.allPlain(operands) {
		return fmt.Appendf(text, format, operands...)
	}
	out := output{Printer: p, text: text}
	out.template(format, operands)
	return out.text
}

// Errorf returns the message of fmt.Errorf, the number of its %w verbs, and their operands in order.
func (p *Printer) Errorf(format string, operands []any) (message string, verbs int, wrapped []any) {
	out := output{Printer: p, wraps: true}
	indices := out.template(format, operands)
	verbs = len(indices)
	slices.Sort(indices)
	for _, index := range slices.Compact(indices) {
		wrapped = append(wrapped, operands[index])
	}
	return string(out.text), verbs, wrapped
}

func (p *Printer) allPlain(operands []any) bool {
	return !slices.ContainsFunc(operands, func(operand any) bool { return !p.isPlain(operand) })
}

// isPlain reports whether the real fmt can be given an operand, since nothing interpreted can be inside it.
func (p *Printer) isPlain(operand any) bool {
	switch operand.(type) {
	case nil, int, string, float64, bool:
		return true
	}
	if t, _ := p.machine.Open(operand); t != nil {
		return false
	}
	return p.nativeShape(reflect.TypeOf(operand)).plain
}
