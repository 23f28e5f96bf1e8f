//go:build ignore

// Spells the strides out, and sums in the output.
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	strides := par.Strides(sensors, 1)
	if par.HostSpace.AccessibleFromKernels() {
		strides = par.Strides(1, times)
	}
	return par.NewView2[float64]("table", times, sensors, strides)
}

func Means(table par.View2[float64], means par.View1[float64]) {
	par.Fill(means, 0)
	par.For("sums", table.Extent(1), func(s int) {
		for t := range table.Extent(0) {
			means.Set(s, means.At(s)+table.At(t, s)/float64(table.Extent(0)))
		}
	})
}
