//go:build ignore

// The two mistakes that sim shows are mended, and the third is left.
//
// want 50 "use Mirror"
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
	par.DeepCopy(mirror, v)
	values := make([]float64, v.Extent(0))
	for i := range values {
		values[i] = mirror.At(i)
	}
	return values
}

func Checkpoint(v par.View1[float64]) par.View1[float64] {
	saved := v.MirrorView()
	par.DeepCopy(saved, v)
	return saved
}
