//go:build ignore

// The rows are parallel, but one iteration adds them all up.
//
// want 80 "one iteration does the work of many"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	rows := par.NewView1[float64]("rows", A.Extent(0))
	par.For("rows", A.Extent(0), func(j int) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		rows.Set(j, y.At(j)*row)
	})
	return par.Reduce("total", 1, func(_ int, update *float64) {
		for j := range rows.Size() {
			*update += rows.At(j)
		}
	})
}
