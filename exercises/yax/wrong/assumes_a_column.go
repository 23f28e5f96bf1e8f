//go:build ignore

// Starts each row from its first element, which an empty row lacks.
//
// want 83 "edge 4 × 0: the program panicked"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := A.At(j, 0) * x.At(0)
		for i := 1; i < A.Extent(1); i++ {
			row += A.At(j, i) * x.At(i)
		}
		*update += y.At(j) * row
	})
}
