//go:build ignore

// Every iteration adds to one element, which goes wrong only now and then.
//
// want 85 "data race"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	total := par.NewView1[float64]("total", 1)
	par.For("yAx", A.Extent(0), func(j int) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		total.Set(0, total.At(0)+y.At(j)*row)
	})
	return total.MirrorViewAndCopy().At(0)
}
