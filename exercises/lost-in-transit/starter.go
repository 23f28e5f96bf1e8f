//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// There is one mistake in each of these three functions.

// Upload returns a View, where kernels reach it, that holds values.
func Upload(values []float64) par.View1[float64] {
	v := par.NewView1[float64]("v", len(values))
	mirror := v.MirrorView()
	par.DeepCopy(v, mirror)
	for i, value := range values {
		mirror.Set(i, value)
	}
	return v
}

// Download returns the elements of v, and leaves v as it is.
func Download(v par.View1[float64]) []float64 {
	mirror := v.MirrorView()
	par.DeepCopy(v, mirror)
	values := make([]float64, v.Extent(0))
	for i := range values {
		values[i] = mirror.At(i)
	}
	return values
}

// Checkpoint returns a View on the host that keeps v's present elements, whatever happens to v later.
func Checkpoint(v par.View1[float64]) par.View1[float64] {
	saved := v.MirrorView()
	par.DeepCopy(saved, v)
	return saved
}

// main is for trying them out, on threads and on sim. Marking does not call it.
func main() {
	uploaded := Upload([]float64{1, 2, 3})
	sum := par.Reduce("sum", 3, func(i int, update *float64) { *update += uploaded.At(i) })
	fmt.Println("Upload: a kernel finds a sum of", sum, "and should find 6")

	squares := par.NewView1[float64]("squares", 3)
	par.For("square", 3, func(i int) { squares.Set(i, float64(i*i)) })
	fmt.Println("Download: got", Download(squares), "want [0 1 4]")

	state := par.NewView1[float64]("state", 3)
	par.Fill(state, 1)
	saved := Checkpoint(state)
	par.Fill(state, 2)
	fmt.Println("Checkpoint: got", saved.At(0), "want 1")
}
