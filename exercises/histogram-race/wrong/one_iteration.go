//go:build ignore

// Has no race, and nothing parallel either.
//
// want 5 "has 1 iteration"
package main

import "stride/runtime/par"

func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64]) {
	par.Fill(counts, 0)
	par.Fill(largest, 0)
	par.For("histogram", 1, func(int) {
		for i := range x.Size() {
			bin := int(x.At(i) * float64(counts.Size()))
			counts.Set(bin, counts.At(bin)+1)
			largest.Set(bin, max(largest.At(bin), x.At(i)))
		}
	})
}
