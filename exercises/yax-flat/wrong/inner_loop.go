//go:build ignore

// The inner loop is the parallel one, so there is a launch for each row.
//
// want 5 "par.Reduce"
package main

import "stride/runtime/par"

func YAx(A, x, y par.View1[float64]) float64 {
	n, m := y.Extent(0), x.Extent(0)
	total := 0.0
	for j := range n {
		total += par.Reduce("row", m, func(i int, update *float64) { *update += y.At(j) * A.At(j*m+i) * x.At(i) })
	}
	return total
}
