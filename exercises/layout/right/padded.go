//go:build ignore

// Leaves a gap after each run of neighbours, so that the next is aligned.
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	if par.HostSpace.AccessibleFromKernels() {
		return par.NewView2[float64]("readings", times, sensors, par.Strides(1, (times/8+1)*8))
	}
	return par.NewView2[float64]("readings", times, (sensors/32+1)*32, par.LayoutRight).Subview2(par.All, par.Pair(0, sensors))
}

func Means(table par.View2[float64], means par.View1[float64]) {
	par.Fill(means, 0)
	par.For("means", table.Extent(1), func(s int) {
		for t := range table.Extent(0) {
			means.Set(s, means.At(s)+table.At(t, s)/float64(table.Extent(0)))
		}
	})
}
