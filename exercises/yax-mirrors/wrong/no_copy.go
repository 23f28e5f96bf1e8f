//go:build ignore

// The mirror of the matrix is filled and never copied, which a CPU forgives.
//
// want 40 "DeepCopy"
package main

import "stride/runtime/par"

func Load(rows [][]float64, xs, ys []float64) (par.View2[float64], par.View1[float64], par.View1[float64]) {
	A := par.NewView2[float64]("A", len(ys), len(xs))
	mirror := A.MirrorView()
	for j, row := range rows {
		for i, value := range row {
			mirror.Set(j, i, value)
		}
	}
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
