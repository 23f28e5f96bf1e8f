//go:build ignore

// Right only for square matrices.
//
// want 24 "oblong 2 × 3, LayoutRight: the program panicked"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(1), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(0) {
			row += A.At(j, i) * x.At(i)
		}
		*update += y.At(j) * row
	})
}
