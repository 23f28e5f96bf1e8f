//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Histogram counts the samples in each bin, and finds the largest in each.
func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64]) {
	bins := counts.Size()
	par.Fill(counts, 0)
	par.Fill(largest, 0)
	par.For("histogram", x.Size(), func(i int) {
		bin := int(x.At(i) * float64(bins))
		// Mend what follows.
		counts.Set(bin, counts.At(bin)+1)
		if x.At(i) > largest.At(bin) {
			largest.Set(bin, x.At(i))
		}
	})
}

// main is for trying Histogram out, on threads and on sim. Marking does not call it.
func main() {
	n := 4_000_000
	if !par.Compiled() {
		n = 400 // sim interprets its kernels
	}
	x := par.NewView1[float64]("x", n)
	counts, largest := par.NewView1[int]("counts", 4), par.NewView1[float64]("largest", 4)
	par.For("samples", n, func(i int) { x.Set(i, float64(i%100)/100) })

	Histogram(x, counts, largest)
	fmt.Printf("counts(0): got %v, want %v\n", counts.MirrorViewAndCopy().At(0), n/4)
	fmt.Printf("largest(0): got %v, want 0.24\n", largest.MirrorViewAndCopy().At(0))
}
