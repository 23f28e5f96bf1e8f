//go:build ignore

// A plain loop gives the right numbers on a CPU.
//
// want 70 "host"
package main

import "stride/runtime/par"

func Ramp(x par.View1[float64], start, step float64) {
	for i := range x.Extent(0) {
		x.Set(i, start+float64(i)*step)
	}
}

func Clip(x, y par.View1[float64]) {
	par.For("clip", x.Extent(0), func(i int) {
		y.Set(i, max(x.At(i), 0))
	})
}
