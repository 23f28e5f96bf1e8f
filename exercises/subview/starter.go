//go:build ignore

package main

import (
	"fmt"
	"math"

	"stride/runtime/par"
)

// Interior returns a handle to A without its first and last rows and columns.
func Interior(A par.View2[float64]) par.View2[float64] {
	// Your code goes here.
	return A
}

// RowNorms sets norms(i) to the length of row i.
func RowNorms(A par.View2[float64], norms par.View1[float64]) {
	// Your code goes here.
}

// FetchRow returns the values of row i, where host code can read them.
func FetchRow(A par.View2[float64], i int) par.View1[float64] {
	// Your code goes here.
	return par.NewView1[float64]("row", A.Extent(1), par.HostSpace)
}

// norm is the length of a vector. Kernels may call it.
func norm(v par.View1[float64]) float64 {
	squares := 0.0
	for i := range v.Size() {
		squares += v.At(i) * v.At(i)
	}
	return math.Sqrt(squares)
}

// main is for trying your functions out, on threads and on sim. Marking does not call it.
func main() {
	A := par.NewView2[float64]("A", 5, 4)
	norms := par.NewView1[float64]("norms", 5)
	par.Fill(A, 3)

	RowNorms(A, norms)
	fmt.Printf("norms(4): got %v, want 6\n", norms.MirrorViewAndCopy().At(4))

	par.Fill(Interior(A), 7)
	row := FetchRow(A, 1)
	fmt.Println("row 1: got", row.At(0), row.At(1), row.At(2), row.At(3), "want 3 7 7 3")
}
