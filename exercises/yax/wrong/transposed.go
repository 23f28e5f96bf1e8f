//go:build ignore

// xᵀAy in place of yᵀAx.
//
// cause: The result is that of the transposed matrix. Row j and column i is A.At(j, i).
//
// want 0 "the transposed matrix"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(i, j) * x.At(i)
		}
		*update += y.At(j) * row
	})
}
