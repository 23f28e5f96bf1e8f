//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// NewProblem makes and fills the Views of an n × m problem.
func NewProblem(n, m int) (par.View2[float64], par.View1[float64], par.View1[float64]) {
	// Give these their true extents, and fill them as withSlices does.
	A := par.NewView2[float64]("A", 0, 0)
	x := par.NewView1[float64]("x", 0)
	y := par.NewView1[float64]("y", 0)
	return A, x, y
}

// withSlices is the program to port.
func withSlices(n, m int) ([]float64, []float64, []float64) {
	A, x, y := make([]float64, n*m), make([]float64, m), make([]float64, n)
	for j := range n {
		for i := range m {
			A[j*m+i] = 1 / float64(1+j+2*i)
		}
	}
	for i := range m {
		x[i] = float64(i + 1)
	}
	for j := range n {
		y[j] = float64(n - j)
	}
	return A, x, y
}

// main is for trying NewProblem out, on threads and on sim. Marking does not call it.
func main() {
	const n, m = 2, 3
	flatA, flatX, flatY := withSlices(n, m)
	fmt.Printf("want A %.3g, x %v, y %v\n", flatA, flatX, flatY)

	A, x, y := NewProblem(n, m)
	var rows []float64
	onHost := A.MirrorViewAndCopy()
	for j := range A.Extent(0) {
		for i := range A.Extent(1) {
			rows = append(rows, onHost.At(j, i))
		}
	}
	fmt.Printf("got  A %.3g, x %v, y %v\n", rows, elements(x), elements(y))
}

func elements(v par.View1[float64]) []float64 {
	all := make([]float64, v.Extent(0))
	par.DeepCopy(par.NewUnmanaged1(all, len(all)), v)
	return all
}
