//go:build ignore

// The backward copy is deleted, and not turned round.
//
// want 50 "Download"
package main

import "stride/runtime/par"

func Upload(values []float64) par.View1[float64] {
	v := par.NewView1[float64]("v", len(values))
	mirror := v.MirrorView()
	for i, value := range values {
		mirror.Set(i, value)
	}
	par.DeepCopy(v, mirror)
	return v
}

func Download(v par.View1[float64]) []float64 {
	mirror := v.MirrorView()
	values := make([]float64, v.Extent(0))
	for i := range values {
		values[i] = mirror.At(i)
	}
	return values
}

func Checkpoint(v par.View1[float64]) par.View1[float64] {
	saved := v.Mirror()
	par.DeepCopy(saved, v)
	return saved
}
