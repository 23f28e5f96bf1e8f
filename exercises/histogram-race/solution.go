//go:build ignore

package main

import "stride/runtime/par"

// Histogram counts the samples in each bin, and finds the largest in each.
func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64]) {
	bins := counts.Size()
	par.Fill(counts, 0)
	par.Fill(largest, 0)
	par.For("histogram", x.Size(), func(i int) {
		bin := int(x.At(i) * float64(bins))
		par.AtomicAdd(counts.Element(bin), 1)
		par.AtomicMax(largest.Element(bin), x.At(i))
	})
}
