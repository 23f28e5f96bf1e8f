//go:build ignore

// The right number, with no parallelism.
//
// want 55 "out of the host's reach"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	total := 0.0
	for j := range A.Extent(0) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		total += y.At(j) * row
	}
	return total
}
