//go:build ignore

// cause: The row and the column have changed places in the formula for A.
//
// want 15 "changed places"
package main

import "stride/runtime/par"

func NewProblem(n, m int) (par.View2[float64], par.View1[float64], par.View1[float64]) {
	A := par.NewView2[float64]("A", n, m)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)
	par.For("A", n, func(j int) {
		for i := range m {
			A.Set(j, i, 1/float64(1+i+2*j))
		}
	})
	par.For("x", m, func(i int) { x.Set(i, float64(i+1)) })
	par.For("y", n, func(j int) { y.Set(j, float64(n-j)) })
	return A, x, y
}
