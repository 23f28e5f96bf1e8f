//go:build ignore

// = in place of +=.
//
// cause: update holds the sum so far, so add to it with += and do not assign to it.
//
// want 0 "add to it with +="
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		*update = y.At(j) * row
	})
}
