//go:build ignore

// The rows are parallel, but the host adds them up.
//
// want 90 "outside any kernel"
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
	onHost, total := rows.MirrorViewAndCopy(), 0.0
	for j := range onHost.Size() {
		total += onHost.At(j)
	}
	return total
}
