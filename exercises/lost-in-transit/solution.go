//go:build ignore

package main

import "stride/runtime/par"

// Upload returns a View, where kernels reach it, that holds values.
func Upload(values []float64) par.View1[float64] {
	v := par.NewView1[float64]("v", len(values))
	mirror := v.MirrorView()
	for i, value := range values {
		mirror.Set(i, value)
	}
	par.DeepCopy(v, mirror)
	return v
}

// Download returns the elements of v, and leaves v as it is.
func Download(v par.View1[float64]) []float64 {
	mirror := v.MirrorView()
	par.DeepCopy(mirror, v)
	values := make([]float64, v.Extent(0))
	for i := range values {
		values[i] = mirror.At(i)
	}
	return values
}

// Checkpoint returns a View on the host that keeps v's present elements, whatever happens to v later.
func Checkpoint(v par.View1[float64]) par.View1[float64] {
	saved := v.Mirror()
	par.DeepCopy(saved, v)
	return saved
}
