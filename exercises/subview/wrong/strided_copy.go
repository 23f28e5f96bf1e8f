//go:build ignore

// Works on a CPU, where nothing has to cross to the host.
//
// want 65 "contiguous"
package main

import (
	"math"

	"stride/runtime/par"
)

func Interior(A par.View2[float64]) par.View2[float64] {
	return A.Subview2(par.Pair(1, A.Extent(0)-1), par.Pair(1, A.Extent(1)-1))
}

func RowNorms(A par.View2[float64], norms par.View1[float64]) {
	par.For("row norms", A.Extent(0), func(i int) {
		norms.Set(i, norm(A.Subview1(i, par.All)))
	})
}

func FetchRow(A par.View2[float64], i int) par.View1[float64] {
	row := par.NewView1[float64]("row", A.Extent(1), par.HostSpace)
	par.DeepCopy(row, A.Subview1(i, par.All))
	return row
}

func norm(v par.View1[float64]) float64 {
	squares := 0.0
	for i := range v.Size() {
		squares += v.At(i) * v.At(i)
	}
	return math.Sqrt(squares)
}
