//go:build ignore

// A parallel copy, and then the real work in one iteration.
//
// want 80 "the work of many"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	B := par.NewView2[float64]("B", A.Extent(0), A.Extent(1))
	par.For("copy", A.Extent(0), func(j int) {
		for i := range A.Extent(1) {
			B.Set(j, i, A.At(j, i))
		}
	})
	return par.Reduce("yAx", 1, func(_ int, update *float64) {
		for j := range A.Extent(0) {
			row := 0.0
			for i := range A.Extent(1) {
				row += B.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		}
	})
}
