package interp

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
)

// The operators on scalars, as steps for a warm function. Each is Go's own on the very type, panics included.

type (
	integer interface {
		int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
	}
	number interface {
		realNumber | complex64 | complex128
	}
)

// An operation names its operator and its registers. A unary one has no y.
type operation struct {
	operator  token.Token
	dst, x, y int
	// signedCount is for a shift, whose y has 64 bits.
	signedCount bool
}

const noOperand = -1

// operators makes the steps and the tests for one kind of scalar.
type operators struct {
	step func(operation) func(*frame)
	test func(operation) func(*frame) bool
}

func operatorsOf(kind reflect.Kind) operators {
	switch kind {
	case reflect.Bool:
		return operators{negation, equalityOf[bool]}
	case reflect.Int8:
		return integerOperators[int8]()
	case reflect.Int16:
		return integerOperators[int16]()
	case reflect.Int32:
		return integerOperators[int32]()
	case reflect.Int, reflect.Int64:
		return integerOperators[int64]()
	case reflect.Uint8:
		return integerOperators[uint8]()
	case reflect.Uint16:
		return integerOperators[uint16]()
	case reflect.Uint32:
		return integerOperators[uint32]()
	case reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return integerOperators[uint64]()
	case reflect.Float32:
		return operators{numberStep[float32], orderOf[float32]}
	case reflect.Float64:
		return operators{numberStep[float64], orderOf[float64]}
	case reflect.Complex64:
		return operators{numberStep[complex64], equalityOf[complex64]}
	case reflect.Complex128:
		return operators{numberStep[complex128], equalityOf[complex128]}
	case reflect.String:
		return operators{test: orderOf[string]}
	}
	return operators{}
}

func integerOperators[T integer]() operators { return operators{integerStep[T], orderOf[T]} }

func negation(o operation) func(*frame) {
	dst, x := o.dst, o.x
	return func(f *frame) { *reg[bool](f, dst) = !*reg[bool](f, x) }
}

func numberStep[T number](o operation) func(*frame) {
	switch dst, x, y := o.dst, o.x, o.y; {
	case y == noOperand:
		return func(f *frame) { *(*T)(f.at(dst)) = -*(*T)(f.at(x)) }
	case o.operator == token.ADD:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) + *(*T)(f.at(y)) }
	case o.operator == token.SUB:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) - *(*T)(f.at(y)) }
	case o.operator == token.MUL:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) * *(*T)(f.at(y)) }
	default:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) / *(*T)(f.at(y)) }
	}
}

func integerStep[T integer](o operation) func(*frame) {
	switch dst, x, y := o.dst, o.x, o.y; o.operator {
	case token.REM:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) % *(*T)(f.at(y)) }
	case token.AND:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) & *(*T)(f.at(y)) }
	case token.OR:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) | *(*T)(f.at(y)) }
	case token.AND_NOT:
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) &^ *(*T)(f.at(y)) }
	case token.XOR:
		if y == noOperand {
			return func(f *frame) { *(*T)(f.at(dst)) = ^*(*T)(f.at(x)) }
		}
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) ^ *(*T)(f.at(y)) }
	case token.SHL, token.SHR:
		if o.signedCount {
			return shiftStep[T, int64](o)
		}
		return shiftStep[T, uint64](o)
	}
	return numberStep[T](o)
}

func shiftStep[T integer, Count int64 | uint64](o operation) func(*frame) {
	dst, x, y := o.dst, o.x, o.y
	if o.operator == token.SHL {
		return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) << *(*Count)(f.at(y)) }
	}
	return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(f.at(x)) >> *(*Count)(f.at(y)) }
}

// See accessAs for why this is not inlined.
//
//go:noinline
func equalityOf[T comparable](o operation) func(*frame) bool {
	x, y := o.x, o.y
	if o.operator == token.EQL {
		return func(f *frame) bool { return *(*T)(f.at(x)) == *(*T)(f.at(y)) }
	}
	return func(f *frame) bool { return *(*T)(f.at(x)) != *(*T)(f.at(y)) }
}

func orderOf[T cmp.Ordered](o operation) func(*frame) bool {
	x, y := o.x, o.y
	if o.operator == token.GTR || o.operator == token.GEQ {
		x, y = y, x
	}
	switch o.operator {
	case token.LSS, token.GTR:
		return func(f *frame) bool { return *(*T)(f.at(x)) < *(*T)(f.at(y)) }
	case token.LEQ, token.GEQ:
		return func(f *frame) bool { return *(*T)(f.at(x)) <= *(*T)(f.at(y)) }
	}
	return equalityOf[T](o)
}

// comparison is nil unless op compares scalars, strings, pointers, or anything with nil. It cannot panic.
func (l *lowering) comparison(op *ssa.BinOp) func(*frame) bool {
	if !layout.Is(op.Type(), types.IsBoolean) {
		return nil
	}
	o, kind := operation{operator: op.Op, x: l.reg(op.X), y: l.reg(op.Y)}, l.typeOf(op.X).erased.Kind()
	if test := operatorsOf(kind).test; test != nil {
		return test(o)
	}
	if kind == reflect.UnsafePointer || isNil(op.X) || isNil(op.Y) { // the first word tells
		return equalityOf[uintptr](o)
	}
	return nil
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// binaryStep adds the step for an operator on scalars.
func (l *lowering) binaryStep(op *ssa.BinOp) {
	o := operation{operator: op.Op, dst: l.reg(op), x: l.reg(op.X), y: l.reg(op.Y)}
	if test := l.comparison(op); test != nil {
		l.onceWarm(func(f *frame) { *reg[bool](f, o.dst) = test(f) })
		return
	}
	if op.Op == token.SHL || op.Op == token.SHR {
		o.y, o.signedCount = l.widened(op.Y, l.onceWarm), !layout.Is(op.Y.Type(), types.IsUnsigned)
	}
	l.onceWarm(operatorsOf(l.typeOf(op.X).erased.Kind()).step(o))
}

func (l *lowering) unaryStep(op *ssa.UnOp) {
	l.onceWarm(operatorsOf(l.typeOf(op.X).erased.Kind()).step(operation{operator: op.Op, dst: l.reg(op), x: l.reg(op.X), y: noOperand}))
}
