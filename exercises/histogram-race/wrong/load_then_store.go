//go:build ignore

// Each step is atomic, but another iteration can come between the two.
//
// want 10 "race"
package main

import "stride/runtime/par"

func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64]) {
	bins := counts.Size()
	par.Fill(counts, 0)
	par.Fill(largest, 0)
	par.For("histogram", x.Size(), func(i int) {
		bin := int(x.At(i) * float64(bins))
		par.AtomicStore(counts.Element(bin), par.AtomicLoad(counts.Element(bin))+1)
		par.AtomicMax(largest.Element(bin), x.At(i))
	})
}
