//go:build ignore

// The matrix crosses in whatever layout it came in.
//
// want 55 "A.Stride(0): got 4, want 1"
package main

import "stride/runtime/par"

func Place(input par.View2[float64]) par.View2[float64] {
	A := par.NewView2[float64]("A", input.Extent(0), input.Extent(1), input.Layout())
	staging := A.MirrorView()
	par.DeepCopy(staging, input) // changes the layout
	par.DeepCopy(A, staging)     // changes the space
	return A
}
