//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Medians sets medians(i) to the median of row i of A, using the rows of work to sort in.
func Medians(A, work par.View2[float64], medians par.View1[float64]) {
	// Your code goes here.
}

// median sorts v, whose length is odd, and returns its middle element. Kernels may call it.
func median(v par.View1[float64]) float64 {
	for i := 1; i < v.Size(); i++ {
		x, j := v.At(i), i
		for ; j > 0 && v.At(j-1) > x; j-- {
			v.Set(j, v.At(j-1))
		}
		v.Set(j, x)
	}
	return v.At(v.Size() / 2)
}

// main is for trying Medians out, on threads and on sim. Marking does not call it.
func main() {
	const rows, cols = 100, 5
	A := par.NewView2[float64]("A", rows, cols)
	work := par.NewView2[float64]("work", 3, cols)
	medians := par.NewView1[float64]("medians", rows)
	par.For("fill", rows, func(i int) {
		for j := range cols {
			A.Set(i, j, float64(i+3*j%cols)) // i, i+3, i+1, i+4, i+2
		}
	})

	Medians(A, work, medians)
	fmt.Printf("medians(40): got %v, want 42\n", medians.MirrorViewAndCopy().At(40))
}
