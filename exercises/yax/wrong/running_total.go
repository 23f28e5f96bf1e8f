//go:build ignore

// Takes update for the whole total, when each worker has its own.
//
// want 0 "square 2 × 2, LayoutRight: result: got"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	total := par.NewView1[float64]("total", 1)
	par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		for i := range A.Extent(1) {
			*update += y.At(j) * A.At(j, i) * x.At(i)
		}
		if j == A.Extent(0)-1 {
			total.Set(0, *update)
		}
	})
	return total.MirrorViewAndCopy().At(0)
}
