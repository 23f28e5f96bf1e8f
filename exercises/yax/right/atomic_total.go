//go:build ignore

// Each row adds itself to one element, with fused multiplications.
package main

import (
	"math"

	"stride/runtime/par"
)

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	total := par.NewView0[float64]("total")
	par.For("rows", y.Size(), func(j int) {
		row := 0.0
		for i := 0; i < x.Size(); i++ {
			row = math.FMA(A.At(j, i), x.At(i), row)
		}
		par.AtomicAdd(total, row*y.At(j))
	})
	return total.MirrorViewAndCopy().At()
}
