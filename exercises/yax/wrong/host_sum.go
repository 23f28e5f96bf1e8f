//go:build ignore

// The rows are parallel, but the host adds them up.
//
// want 85 "outside any kernel"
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
	total := 0.0
	for j := range rows.Size() {
		total += rows.At(j)
	}
	return total
}
