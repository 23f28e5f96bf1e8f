//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Normalise divides each row of A by its sum, and returns the sum of those sums.
func Normalise(A par.View2[float64]) float64 {
	// Your code goes here.
	return 0
}

// main is for trying Normalise out, on threads and on sim. Marking does not call it.
func main() {
	A := par.NewView2[float64]("A", 4, 256, par.LayoutRight)
	par.Fill(A, 3)

	fmt.Printf("the total: got %v, want 3072\n", Normalise(A))
	fmt.Printf("A(3, 255): got %v, want %v\n", A.MirrorViewAndCopy().At(3, 255), 1.0/256)
}
