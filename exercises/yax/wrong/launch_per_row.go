//go:build ignore

// The inner loop is the parallel one.
//
// want 70 "the host launches 37 kernels"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	total := 0.0
	for j := range A.Extent(0) {
		total += par.Reduce("row", A.Extent(1), func(i int, update *float64) {
			*update += y.At(j) * A.At(j, i) * x.At(i)
		})
	}
	return total
}
