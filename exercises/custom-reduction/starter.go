//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// GeometricMean returns the n-th root of the product of x's n elements.
func GeometricMean(x par.View1[float64]) float64 {
	// Your code goes here. Add "math" to the imports.
	return 0
}

// TopTwo returns x's largest element and its next largest.
func TopTwo(x par.View1[float64]) (first, second float64) {
	// Your code goes here.
	return 0, 0
}

// main is for trying your functions out, on threads and on sim. Marking does not call it.
func main() {
	x := par.NewView1[float64]("x", 5)
	par.For("powers of two", 5, func(i int) { x.Set(i, float64(int(1)<<i)) })

	fmt.Printf("GeometricMean: got %.6g, want 4\n", GeometricMean(x))
	first, second := TopTwo(x)
	fmt.Printf("TopTwo: got %v and %v, want 16 and 8\n", first, second)
}
