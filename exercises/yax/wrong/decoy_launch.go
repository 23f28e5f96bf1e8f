//go:build ignore

// A launch that looks right, whose result is thrown away.
//
// want 70 "bytes to the host"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		*update += y.At(j) * row
	})
	return onHost(A.MirrorViewAndCopy(), x.MirrorViewAndCopy(), y.MirrorViewAndCopy())
}

func onHost(A par.View2[float64], x, y par.View1[float64]) float64 {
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
