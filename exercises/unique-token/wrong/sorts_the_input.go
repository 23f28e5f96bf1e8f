//go:build ignore

// Right medians, from a matrix that it has spoilt.
//
// want 20 "A"
package main

import "stride/runtime/par"

func Medians(A, work par.View2[float64], medians par.View1[float64]) {
	par.For("medians", A.Extent(0), func(i int) { medians.Set(i, median(A.Subview1(i, par.All))) })
}

// median sorts v, whose length is odd, and returns its middle element. Kernels may call it.
func median(v par.View1[float64]) float64 {
	for i := 1; i < v.Size(); i++ {
		x, j := v.At(i), i
		for ; j > 0 && v.At(j-1) > x; j-- {
			v.Set(j, v.At(j-1))
		}
		v.Set(j, x)
	}
	return v.At(v.Size() / 2)
}
