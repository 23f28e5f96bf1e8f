//go:build ignore

// The caller's y is used as scratch space.
//
// want 95 "y(0) was changed"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		y.Set(j, y.At(j)*row)
		*update += y.At(j)
	})
}
