//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// BatchAx sets y(e, ·) to A(e, ·, ·) times x(e, ·), and returns the sum of the squares of y.
func BatchAx(A par.View3[float64], x, y par.View2[float64]) float64 {
	// Your code goes here.
	return 0
}

// main is for trying BatchAx out, on threads and on sim. Marking does not call it.
func main() {
	const elements, rows, columns = 3, 8, 64
	A := par.NewView3[float64]("A", elements, rows, columns, par.LayoutRight)
	x := par.NewView2[float64]("x", elements, columns, par.LayoutRight)
	y := par.NewView2[float64]("y", elements, rows, par.LayoutRight)
	par.Fill(A, 0.25)
	par.Fill(x, 0.125)

	fmt.Printf("the squares: got %v, want 96\n", BatchAx(A, x, y))
	fmt.Printf("y(2, 7): got %v, want 2\n", y.MirrorViewAndCopy().At(2, 7))
}
