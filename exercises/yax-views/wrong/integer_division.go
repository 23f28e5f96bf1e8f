//go:build ignore

// cause: The division is of integers, which gives 0. Convert to float64 first.
//
// want 15 "of integers"
package main

import "stride/runtime/par"

func NewProblem(n, m int) (par.View2[float64], par.View1[float64], par.View1[float64]) {
	A := par.NewView2[float64]("A", n, m)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)
	par.For("A", n, func(j int) {
		for i := range m {
			A.Set(j, i, float64(1/(1+j+2*i)))
		}
	})
	par.For("x", m, func(i int) { x.Set(i, float64(i+1)) })
	par.For("y", n, func(j int) { y.Set(j, float64(n-j)) })
	return A, x, y
}
