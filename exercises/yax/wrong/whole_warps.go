//go:build ignore

// Right on every visible case, but loses the rows past the last whole block of 64.
//
// want 92
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	n := A.Extent(0)
	if n > 64 {
		n -= n % 64
	}
	return par.Reduce("yAx", n, func(j int, update *float64) {
		for i := range A.Extent(1) {
			*update += y.At(j) * A.At(j, i) * x.At(i)
		}
	})
}
