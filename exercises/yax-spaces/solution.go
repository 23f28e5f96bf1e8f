//go:build ignore

package main

import "stride/runtime/par"

// Place returns the matrix in the memory space and the layout that suit yAx here.
func Place(input par.View2[float64]) par.View2[float64] {
	A := par.NewView2[float64]("A", input.Extent(0), input.Extent(1))
	staging := A.MirrorView()
	par.DeepCopy(staging, input) // changes the layout
	par.DeepCopy(A, staging)     // changes the space
	return A
}
