package fad_test

import (
	"fmt"

	"stride/runtime/fad"
)

// Every expression knows its value before it is assigned.
func ExampleBinary_Value() {
	x, two := fad.Variable(9, 0), fad.Const(2)
	fmt.Println(two.Value(), fad.Sqrt(x).Value(), fad.Mul(two, x).Value(), fad.Min(two, x).Value())
	// Output: 2 3 18 2
}
