package interp

import (
	"fmt"
	"go/types"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
)

type realNumber interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

type conversion = func(dst, src unsafe.Pointer)

func convertAs[From, To realNumber](dst, src unsafe.Pointer) { *(*To)(dst) = To(*(*From)(src)) }

func conversionsFrom[From realNumber]() [10]conversion {
	return [...]conversion{
		convertAs[From, int8], convertAs[From, int16], convertAs[From, int32], convertAs[From, int64],
		convertAs[From, uint8], convertAs[From, uint16], convertAs[From, uint32], convertAs[From, uint64],
		convertAs[From, float32], convertAs[From, float64],
	}
}

// realConversion is Go's own conversion between two kinds of real number.
func realConversion(from, to reflect.Kind) conversion {
	column := [...]int{
		reflect.Int8: 0, reflect.Int16: 1, reflect.Int32: 2, reflect.Int64: 3, reflect.Int: 3,
		reflect.Uint8: 4, reflect.Uint16: 5, reflect.Uint32: 6, reflect.Uint64: 7, reflect.Uint: 7, reflect.Uintptr: 7,
		reflect.Float32: 8, reflect.Float64: 9,
	}
	rows := [...]func() [10]conversion{
		conversionsFrom[int8], conversionsFrom[int16], conversionsFrom[int32], conversionsFrom[int64],
		conversionsFrom[uint8], conversionsFrom[uint16], conversionsFrom[uint32], conversionsFrom[uint64],
		conversionsFrom[float32], conversionsFrom[float64],
	}
	return rows[column[from]]()[column[to]]
}

func converting[From, To any](convert func(From) To) conversion {
	return func(dst, src unsafe.Pointer) { *(*To)(dst) = convert(*(*From)(src)) }
}

func conversionBetween(from, to *Type) conversion {
	const real = types.IsInteger | types.IsFloat
	isBytes := func(t *Type) bool { return layout.Size(layout.Elem(t.Go)) == 1 }
	switch fromKind, toKind := from.erased.Kind(), to.erased.Kind(); {
	case fromKind == toKind || fromKind == reflect.UnsafePointer:
		return to.move
	case layout.Is(from.Go, real) && layout.Is(to.Go, real):
		return realConversion(fromKind, toKind)
	case toKind == reflect.Complex64:
		return converting(func(z complex128) complex64 { return complex64(z) })
	case toKind == reflect.Complex128:
		return converting(func(z complex64) complex128 { return complex128(z) })
	case fromKind == reflect.String && isBytes(to):
		return converting(func(s string) []byte { return []byte(s) })
	case fromKind == reflect.String:
		return converting(func(s string) []rune { return []rune(s) })
	case fromKind == reflect.Slice && isBytes(from):
		return converting(func(b []byte) string { return string(b) })
	case fromKind == reflect.Slice:
		return converting(func(r []rune) string { return string(r) })
	case toKind == reflect.String:
		read := integerReader(from)
		return func(dst, src unsafe.Pointer) {
			code := read(src)
			if code != int(rune(code)) {
				code = utf8.RuneError
			}
			*(*string)(dst) = string(rune(code))
		}
	}
	panic(fmt.Errorf("no conversion from %v to %v", from.Go, to.Go))
}

func (l *lowering) convert(instr *ssa.Convert) {
	dst, src, convert := l.reg(instr), l.reg(instr.X), conversionBetween(l.typeOf(instr.X), l.typeOf(instr))
	l.host(func(f *frame) { convert(f.regs[dst], f.regs[src]) })
}

func readAs[T realNumber](address unsafe.Pointer) int { return int(*(*T)(address)) }

func integerReader(t *Type) func(unsafe.Pointer) int {
	switch t.erased.Kind() {
	case reflect.Int8:
		return readAs[int8]
	case reflect.Int16:
		return readAs[int16]
	case reflect.Int32:
		return readAs[int32]
	case reflect.Uint8:
		return readAs[uint8]
	case reflect.Uint16:
		return readAs[uint16]
	case reflect.Uint32:
		return readAs[uint32]
	}
	return readAs[int64]
}

// integer returns a register that holds v, which has any integer type, as an int.
func (l *lowering) integer(v ssa.Value) int { return l.widened(v, l.host) }

func (l *lowering) widened(v ssa.Value, add func(func(*frame))) int {
	src, t := l.reg(v), l.typeOf(v)
	if t.size == layout.Word {
		return src
	}
	dst, read := l.newRegister(register{Type: l.m.typeOf(types.Typ[types.Int])}), integerReader(t)
	add(func(f *frame) { *reg[int](f, dst) = read(f.regs[src]) })
	return dst
}
