// Package check raises Go's run-time panics, for the interpreter and for compiled
// code alike. It does so by making the same mistake in Go, so the values and
// their messages are Go's own.
package check

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
)

// IndexOf returns a function that panics unless an index of type t, held in an int, is below length.
func IndexOf(t types.Type) func(index, length int) {
	if layout.Is(t, types.IsUnsigned) {
		return func(index, length int) { _ = make([]struct{}, length)[uint(index)] }
	}
	return func(index, length int) { _ = make([]struct{}, length)[index] }
}

// BoundsOf returns a function that panics unless the bounds of a slice expression are in order.
func BoundsOf(slice *ssa.Slice) func(low, high, limit, capacity int) {
	_, ofSlice := slice.X.Type().Underlying().(*types.Slice)
	return func(low, high, limit, capacity int) {
		switch {
		case slice.Max != nil && !ofSlice && limit > capacity:
			panic(Errorf("slice bounds out of range [::%d] with length %d", limit, capacity))
		case slice.Max != nil:
			_ = make([]struct{}, capacity)[low:high:limit]
		case !ofSlice && high > capacity:
			panic(Errorf("slice bounds out of range [:%d] with length %d", high, capacity))
		default:
			_ = make([]struct{}, capacity)[low:high]
		}
	}
}

// ArrayLength panics unless a slice of that length converts to an array of the wanted one.
func ArrayLength(length, wanted int) {
	if length < wanted {
		panic(Errorf("cannot convert slice with length %d to array or pointer to array with length %d", length, wanted))
	}
}

// Nil panics as using a nil pointer does.
func Nil() { _ = *nowhere }

// DivideByZero panics as an integer division by zero does.
func DivideByZero() { _ = 1 / zero }

// NegativeShift panics as a shift by a negative count does.
func NegativeShift() { _ = 1 << (zero - 1) }

var (
	nowhere *int
	zero    int
)

// Error is a run-time error that Go cannot be made to raise for a learner's types.
type Error struct{ Message string }

// Errorf returns an Error whose message begins as Go's do.
func Errorf(format string, args ...any) Error {
	return Error{"runtime error: " + fmt.Sprintf(format, args...)}
}

func (e Error) Error() string { return e.Message }

// RuntimeError makes an Error a runtime.Error.
func (Error) RuntimeError() {}
