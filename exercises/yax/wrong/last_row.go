//go:build ignore

// cause: The last row is left out. A count of n runs the iterations from 0 to n-1.
//
// want 0 "The last row is left out"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", max(A.Extent(0)-1, 0), func(j int, update *float64) {
		for i := range A.Extent(1) {
			*update += y.At(j) * A.At(j, i) * x.At(i)
		}
	})
}
