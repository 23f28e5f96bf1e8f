//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Evaluate sets values(e, q) to the sum over i of basis(e, q, i) × weights(e, i).
func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	// Your code goes here.
}

// main is for trying Evaluate out, on threads and on sim. Marking does not call it.
func main() {
	const elements, points, n = 4, 9, 27
	// A team's threads differ in the point, so that index has stride 1.
	basis := par.NewView3[float64]("basis", elements, points, n, par.Strides(points*n, 1, points))
	weights := par.NewView2[float64]("weights", elements, n, par.LayoutRight)
	values := par.NewView2[float64]("values", elements, points, par.LayoutRight)
	par.Fill(basis, 2)
	host := weights.MirrorView()
	for e := range elements {
		for i := range n {
			host.Set(e, i, float64(e+i))
		}
	}
	par.DeepCopy(weights, host)

	Evaluate(basis, weights, values)
	fmt.Printf("values(3, 8): got %v, want %v\n", values.MirrorViewAndCopy().At(3, 8), n*(n+5))
}
