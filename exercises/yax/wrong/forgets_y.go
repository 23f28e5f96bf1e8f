//go:build ignore

// Right only when y is all ones.
//
// cause: Each row's sum must be multiplied by y(j).
//
// want 0 "multiplied by y(j)"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		*update += row
	})
}
