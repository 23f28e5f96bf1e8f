//go:build ignore

// cause: Interior returns a copy, so a write through it does not reach A.
package main

import (
	"math"

	"stride/runtime/par"
)

func Interior(A par.View2[float64]) par.View2[float64] {
	inner := par.NewView2[float64]("inner", A.Extent(0)-2, A.Extent(1)-2)
	par.DeepCopy(inner, A.Subview2(par.Pair(1, A.Extent(0)-1), par.Pair(1, A.Extent(1)-1)))
	return inner
}

func RowNorms(A par.View2[float64], norms par.View1[float64]) {
	par.For("row norms", A.Extent(0), func(i int) {
		norms.Set(i, norm(A.Subview1(i, par.All)))
	})
}

func FetchRow(A par.View2[float64], i int) par.View1[float64] {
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
