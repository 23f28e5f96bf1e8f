//go:build ignore

// One copy cannot change both the space and the layout.
//
// want 20 "mirror"
package main

import "stride/runtime/par"

func Place(input par.View2[float64]) par.View2[float64] {
	A := par.NewView2[float64]("A", input.Extent(0), input.Extent(1))
	par.DeepCopy(A, input)
	return A
}
