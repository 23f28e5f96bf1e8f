//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Place returns the matrix in the memory space and the layout that suit yAx here.
func Place(input par.View2[float64]) par.View2[float64] {
	// Your code goes here.
	return input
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

// main is for trying Place out, on threads and on sim. Marking does not call it.
func main() {
	n, m := 4096, 1024
	if !par.Compiled() {
		n, m = 64, 16
	}
	x, y := par.NewView1[float64]("x", m), par.NewView1[float64]("y", n)
	par.Fill(x, 1)
	par.Fill(y, 1)
	for _, layout := range []par.Layout{par.LayoutRight, par.LayoutLeft} {
		input := par.NewView2[float64]("input", n, m, layout, par.HostSpace)
		par.Fill(input, 2)

		A := Place(input)
		fmt.Printf("%v became %v in %v: got %.0f, want %d\n", layout, A.Layout(), A.Space(), yAx(A, x, y), 2*n*m)
		if par.Compiled() {
			fmt.Println(" ", par.Benchmark(fmt.Sprint("from ", layout), par.Cost{Bytes: 8 * (n*m + m + n)}, func() { yAx(A, x, y) }))
		}
	}
}
