package main

import (
	"fmt"
	"math"
)

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr
}

// digest stands for a long output.
var digest uint64

func note(values ...any) {
	for _, b := range []byte(fmt.Sprintln(values...)) {
		digest = digest*1099511628211 + uint64(b)
	}
}

func edges[T integer]() (values []T) {
	for _, bit := range []int{0, 3, 7, 15, 31, 63} {
		values = append(values, T(1)<<bit-1, T(1)<<bit)
	}
	return append(values, ^T(0), ^T(0)-6)
}

func shifts[T, Count integer]() {
	for _, x := range edges[T]() {
		for _, n := range []Count{0, 1, 7, 8, 31, 32, 63, 64, 127, ^Count(0)} {
			if n >= 0 {
				note(x<<n, x>>n, Count(x))
			}
		}
	}
}

func integers[T integer]() {
	for _, x := range edges[T]() {
		note(-x, ^x, +x, x/3, x%3, x<<7, x>>70, 100-x, float32(x), float64(x), string(rune(x)))
		for _, y := range edges[T]() {
			note(x+y, x-y, x*y, x&y, x|y, x^y, x&^y, x < y, x <= y, x == y, x != y, x > y, x >= y, min(x, y), max(x, y))
			if y != 0 {
				note(x/y, x%y)
			}
		}
	}
	shifts[T, int8]()
	shifts[T, uint64]()
	fmt.Printf("%T %x\n", T(0), digest)
}

func floats[T float32 | float64]() {
	values := []T{0, T(math.Copysign(0, -1)), 1, -1.5, 0.1, 16777217, 1e-45, 3e38, T(math.Inf(1)), T(math.Inf(-1)), T(math.NaN())}
	for _, x := range values {
		note(-x, +x, x*0, x+0, 0-x, 1/x, x/3, float32(x), float64(x))
		for _, y := range values {
			note(x+y, x-y, x*y, x/y, x < y, x <= y, x == y, x != y, x > y, x >= y, !(x < y), min(x, y), max(x, y))
			if x < y || !(x >= y) == (x == y) {
				note("taken")
			}
		}
	}
	fmt.Printf("%T %x\n", T(0), digest)
}

func complexes[T complex64 | complex128]() {
	values := []T{0, 1, 0.1 + 0.3i, -3i, 1e30 + 1e-30i, T(complex(math.Inf(1), 1)), T(complex(math.NaN(), 0))}
	for _, x := range values {
		note(-x, complex64(x), complex128(x))
		for _, y := range values {
			note(x+y, x-y, x*y, x/y, x == y, x != y)
		}
	}
	fmt.Printf("%T %x\n", T(0), digest)
}

func main() {
	for _, test := range []func(){
		integers[int], integers[int8], integers[int16], integers[int32], integers[int64], integers[uintptr],
		integers[uint], integers[uint8], integers[uint16], integers[uint32], integers[uint64],
		floats[float32], floats[float64], complexes[complex64], complexes[complex128],
	} {
		digest = 0
		test()
	}
	println(1.5, float32(0.1), 1e100, math.Inf(-1), math.NaN(), 2+0.5i, complex64(0.1), true, 'x', uint8(200), "text", 1e6, 1e21)
}
