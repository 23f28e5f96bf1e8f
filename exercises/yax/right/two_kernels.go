//go:build ignore

// Ax first, and then a dot product.
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	Ax := par.NewView1[float64]("A", A.Extent(0))
	par.For("Ax", A.Extent(0), func(j int) {
		for i := range A.Extent(1) {
			Ax.Set(j, Ax.At(j)+A.At(j, i)*x.At(i))
		}
	})
	par.Fence()
	return par.Reduce("dot", y.Size(), func(j int, update *float64) { *update += y.At(j) * Ax.At(j) })
}
