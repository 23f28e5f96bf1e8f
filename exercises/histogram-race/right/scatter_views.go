//go:build ignore

// Leaves the choice of atomics or copies to ScatterViews.
package main

import "stride/runtime/par"

func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64]) {
	bins := counts.Size()
	par.Fill(counts, 0)
	par.Fill(largest, 0)
	sums, peaks := par.NewScatterView(counts, par.ScatterSum), par.NewScatterView(largest, par.ScatterMax)
	par.For("histogram", x.Size(), func(i int) {
		bin := int(x.At(i) * float64(bins))
		sums.Access().Element(bin).Add(1)
		peaks.Access().Element(bin).Max(x.At(i))
	})
	sums.Contribute(counts)
	peaks.Contribute(largest)
}
