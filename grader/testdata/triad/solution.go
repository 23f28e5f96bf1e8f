//go:build ignore

package main

import "stride/runtime/par"

func Triad(a, b, c par.View1[float64], s float64) {
	par.For("triad", a.Size(), func(i int) { a.Set(i, b.At(i)+s*c.At(i)) })
}
