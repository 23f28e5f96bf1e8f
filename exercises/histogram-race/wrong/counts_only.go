//go:build ignore

// Mends the race that shows, and leaves the one that seldom does.
//
// want 10 "largest"
package main

import "stride/runtime/par"

func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64]) {
	bins := counts.Size()
	par.Fill(counts, 0)
	par.Fill(largest, 0)
	par.For("histogram", x.Size(), func(i int) {
		bin := int(x.At(i) * float64(bins))
		par.AtomicAdd(counts.Element(bin), 1)
		if x.At(i) > largest.At(bin) {
			largest.Set(bin, x.At(i))
		}
	})
}
