//go:build ignore

// A serial loop inside a launch.
//
// want 80 "has 1 iteration, want 2"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", 1, func(_ int, update *float64) {
		for j := range A.Extent(0) {
			row := 0.0
			for i := range A.Extent(1) {
				row += A.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		}
	})
}
