//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Load returns Views that hold the given matrix and vectors, where kernels reach them.
func Load(rows [][]float64, xs, ys []float64) (par.View2[float64], par.View1[float64], par.View1[float64]) {
	n, m := len(ys), len(xs)
	A := par.NewView2[float64]("A", n, m)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)

	// Your code goes here.

	return A, x, y
}

func yAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		*update += y.At(j) * row
	})
}

// main is for trying Load out, on threads and on sim. Marking does not call it.
func main() {
	A, x, y := Load([][]float64{{1, 2, 3}, {4, 5, 6}}, []float64{1, 10, 100}, []float64{1, 1000})
	fmt.Printf("got %v, want 654321\n", yAx(A, x, y))
}
