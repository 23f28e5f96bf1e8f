//go:build ignore

// cause: The ramp begins one step too far. Indices start at 0, so element 0 is start.
//
// want 30 "one step too far"
package main

import "stride/runtime/par"

func Ramp(x par.View1[float64], start, step float64) {
	par.For("ramp", x.Extent(0), func(i int) {
		x.Set(i, start+float64(i+1)*step)
	})
}

func Clip(x, y par.View1[float64]) {
	par.For("clip", x.Extent(0), func(i int) {
		y.Set(i, max(x.At(i), 0))
	})
}
