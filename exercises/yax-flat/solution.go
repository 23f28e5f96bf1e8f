//go:build ignore

package main

import "stride/runtime/par"

// YAx returns yᵀAx. A holds the matrix row after row.
func YAx(A, x, y par.View1[float64]) float64 {
	n, m := y.Extent(0), x.Extent(0)
	return par.Reduce("yAx", n, func(j int, update *float64) {
		row := 0.0
		for i := range m {
			row += A.At(j*m+i) * x.At(i)
		}
		*update += y.At(j) * row
	})
}
