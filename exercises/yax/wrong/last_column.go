//go:build ignore

// cause: The last column is left out. The columns run from 0 to A.Extent(1)-1.
//
// want 0 "The last column is left out"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		for i := 0; i < A.Extent(1)-1; i++ {
			*update += y.At(j) * A.At(j, i) * x.At(i)
		}
	})
}
