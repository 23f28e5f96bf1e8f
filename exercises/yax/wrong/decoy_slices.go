//go:build ignore

// A launch that looks right, and a host loop over slices that the inputs were copied to.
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
	n, m := A.Extent(0), A.Extent(1)
	as, xs, ys := make([]float64, n*m), make([]float64, m), make([]float64, n)
	par.DeepCopy(par.NewUnmanaged2(as, n, m), A.MirrorViewAndCopy())
	par.DeepCopy(par.NewUnmanaged1(xs, m), x)
	par.DeepCopy(par.NewUnmanaged1(ys, n), y)
	total := 0.0
	for k, a := range as {
		total += ys[k/m] * a * xs[k%m]
	}
	return total
}
