//go:build ignore

// Takes the maximum with a function of its own.
package main

import "stride/runtime/par"

func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64]) {
	bins := counts.Size()
	par.Fill(counts, 0)
	par.Fill(largest, 0)
	par.For("histogram", x.Size(), func(i int) {
		bin := int(x.At(i) * float64(bins))
		par.AtomicAdd(counts.Element(bin), 1)
		par.AtomicUpdate(largest.Element(bin), func(old float64) float64 { return max(old, x.At(i)) })
	})
}
