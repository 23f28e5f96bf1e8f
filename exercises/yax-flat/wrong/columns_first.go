//go:build ignore

// cause: The matrix is read column after column. Row j, column i is at j*m + i.
//
// want 0 "column after column"
package main

import "stride/runtime/par"

func YAx(A, x, y par.View1[float64]) float64 {
	n, m := y.Extent(0), x.Extent(0)
	return par.Reduce("yAx", n, func(j int, update *float64) {
		row := 0.0
		for i := range m {
			row += A.At(i*n+j) * x.At(i)
		}
		*update += y.At(j) * row
	})
}
