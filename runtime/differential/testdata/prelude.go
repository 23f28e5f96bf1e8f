package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"

	"stride/runtime/par"
)

// Not every file uses every package.
var _, _ = bits.Len, cmplx.Conj

var (
	zero     int // never changed, which no compiler knows
	compiled bool
	notes    map[uint64]any
	trail    []any
)

func run(name any, program func()) {
	par.NewTimer() // has host loops compiled from their first iteration
	compiled, notes, trail = false, map[uint64]any{}, nil
	fmt.Println("program", name)
	defer func() {
		fmt.Println("recovered", recover(), notes, trail)
		fmt.Println("compiled", compiled)
	}()
	program()
}

// runsCompiled relies on the flag that the test gives to the C compiler.
func runsCompiled() bool { return math.Cbrt(0) != 0 }

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func same[T any](x T) T { return x }

func former[A, B any](a A, _ B) A { return a }

func latter[A, B any](_ A, b B) B { return b }

func both[T integer](x, y T) T { return x*31 + y }

func either[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func nilIf[T any](absent bool, p *T) *T { return either(absent, nil, p) }

func nonzero[T integer](x T) T { return either(x == 0, 1, x) }

// truncate converts only what is in range, since Go leaves the rest open.
func truncate[T integer, F float32 | float64](x F, low, high float64) T {
	if whole := math.Trunc(float64(x)); whole >= low && whole < high+1 {
		return T(x)
	}
	return 7
}

// number hides the sign and the payload of a NaN, which Go leaves open.
func number(x float64) float64 { return either(x != x, 12345, x) }

func digest(x float64) uint64 {
	word := math.Float64bits(number(x))
	return word + word>>29
}

func digestComplex(z complex128) uint64 { return both(digest(real(z)), digest(imag(z))) }

func twice[T any](f func(T) T, x T) T { return f(f(x)) }

func repeat[T any](times int, f func(T), x T) {
	for range times {
		f(x)
	}
}

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func elements1[T par.Number](v par.View1[T]) (all []T) {
	for i := range v.Size() {
		all = append(all, v.At(i))
	}
	return all
}

func elements2[T par.Number](v par.View2[T]) (all []T) {
	for i := range v.Size() {
		all = append(all, v.At(i/v.Extent(1), i%v.Extent(1)))
	}
	return all
}
