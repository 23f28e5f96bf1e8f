//go:build ignore

package main

import "stride/runtime/par"

// Ramp sets x(i) to start + i × step.
func Ramp(x par.View1[float64], start, step float64) {
	par.For("ramp", x.Extent(0), func(i int) {
		x.Set(i, start+float64(i)*step)
	})
}

// Clip copies x to y, with each negative element replaced by 0.
func Clip(x, y par.View1[float64]) {
	par.For("clip", x.Extent(0), func(i int) {
		y.Set(i, max(x.At(i), 0))
	})
}
