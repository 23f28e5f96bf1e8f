//go:build ignore

// cause: Where x is negative, y keeps what it held before. Set it to 0 there.
//
// want 25 "keeps what it held"
package main

import "stride/runtime/par"

func Ramp(x par.View1[float64], start, step float64) {
	par.For("ramp", x.Extent(0), func(i int) {
		x.Set(i, start+float64(i)*step)
	})
}

func Clip(x, y par.View1[float64]) {
	par.For("clip", x.Extent(0), func(i int) {
		if x.At(i) > 0 {
			y.Set(i, x.At(i))
		}
	})
}
