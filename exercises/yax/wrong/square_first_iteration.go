//go:build ignore

// The first iteration does all the work, and only the square cases finish to show it.
//
// want 40 "which is the work of many"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	n := A.Extent(0)
	return par.Reduce("yAx", n, func(first int, update *float64) {
		if first > 0 {
			return
		}
		for j := range n {
			for i := range n {
				*update += y.At(j) * A.At(j, i) * x.At(i)
			}
		}
	})
}
