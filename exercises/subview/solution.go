//go:build ignore

package main

import (
	"math"

	"stride/runtime/par"
)

// Interior returns a handle to A without its first and last rows and columns.
func Interior(A par.View2[float64]) par.View2[float64] {
	return A.Subview2(par.Pair(1, A.Extent(0)-1), par.Pair(1, A.Extent(1)-1))
}

// RowNorms sets norms(i) to the length of row i.
func RowNorms(A par.View2[float64], norms par.View1[float64]) {
	par.For("row norms", A.Extent(0), func(i int) {
		norms.Set(i, norm(A.Subview1(i, par.All)))
	})
}

// FetchRow returns the values of row i, where host code can read them.
func FetchRow(A par.View2[float64], i int) par.View1[float64] {
	// The row may have gaps, so it is packed on its own side first.
	packed := par.NewView1[float64]("packed", A.Extent(1))
	par.DeepCopy(packed, A.Subview1(i, par.All))
	return packed.MirrorViewAndCopy()
}

func norm(v par.View1[float64]) float64 {
	squares := 0.0
	for i := range v.Size() {
		squares += v.At(i) * v.At(i)
	}
	return math.Sqrt(squares)
}
