//go:build ignore

package main

import "stride/runtime/par"

// Load returns Views that hold the given matrix and vectors, where kernels reach them.
func Load(rows [][]float64, xs, ys []float64) (par.View2[float64], par.View1[float64], par.View1[float64]) {
	A := par.NewView2[float64]("A", len(ys), len(xs))
	mirror := A.MirrorView()
	for j, row := range rows {
		for i, value := range row {
			mirror.Set(j, i, value)
		}
	}
	par.DeepCopy(A, mirror)
	return A, vector("x", xs), vector("y", ys)
}

func vector(label string, values []float64) par.View1[float64] {
	v := par.NewView1[float64](label, len(values))
	mirror := v.MirrorView()
	for i, value := range values {
		mirror.Set(i, value)
	}
	par.DeepCopy(v, mirror)
	return v
}
