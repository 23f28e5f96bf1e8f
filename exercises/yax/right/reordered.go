//go:build ignore

// Every sum runs backwards, and y is applied to each term.
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	n := y.Extent(0)
	return par.Reduce("yAx", par.Range(1, n+1), func(k int, update *float64) {
		for i := x.Extent(0) - 1; i >= 0; i-- {
			*update += y.At(n-k) * x.At(i) * A.At(n-k, i)
		}
	})
}
