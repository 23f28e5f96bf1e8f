//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// YAx returns yᵀAx, with a team for each row.
func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	// Your code goes here.
	return 0
}

// main is for trying YAx out, on threads and on sim. Marking does not call it.
func main() {
	const rows, cols = 4, 256
	A := par.NewView2[float64]("A", rows, cols, par.LayoutRight)
	x, y := par.NewView1[float64]("x", cols), par.NewView1[float64]("y", rows)
	par.Fill(A, 1)
	par.Fill(x, 2)
	par.For("y", rows, func(j int) { y.Set(j, float64(j+1)) })

	fmt.Printf("got %v, want 5120\n", YAx(A, x, y))
}
