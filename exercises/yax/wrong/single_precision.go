//go:build ignore

// Each row is summed in float32.
//
// want 0 "float32"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		var row float32
		for i := range A.Extent(1) {
			row += float32(A.At(j, i) * x.At(i))
		}
		*update += y.At(j) * float64(row)
	})
}
