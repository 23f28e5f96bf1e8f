//go:build ignore

// The layout that suits a GPU is used on a CPU too.
//
// want 80 "LayoutRight"
package main

import "stride/runtime/par"

func Place(input par.View2[float64]) par.View2[float64] {
	A := par.NewView2[float64]("A", input.Extent(0), input.Extent(1), par.LayoutLeft)
	staging := A.MirrorView()
	par.DeepCopy(staging, input) // changes the layout
	par.DeepCopy(A, staging)     // changes the space
	return A
}
