//go:build ignore

// As many iterations as rows, of which the first does all the work.
//
// want 80 "the work of many"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(first int, update *float64) {
		if first > 0 {
			return
		}
		for j := range A.Extent(0) {
			row := 0.0
			for i := range A.Extent(1) {
				row += A.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		}
	})
}
