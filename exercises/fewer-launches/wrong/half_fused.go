//go:build ignore

// The two kernels are fused, but there is still a launch for each coefficient.
//
// want 5 "Launch par.For once"
package main

import "stride/runtime/par"

func Evaluate(c, x, y par.View1[float64]) {
	par.Fill(y, 0)
	for k := range c.Extent(0) {
		par.For("step", x.Extent(0), func(i int) { y.Set(i, y.At(i)*x.At(i)+c.At(k)) })
	}
}
