//go:build ignore

// Sums as Kahan does.
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	layout := par.LayoutRight
	if par.HostSpace.AccessibleFromKernels() {
		layout = par.LayoutLeft
	}
	return par.NewView2[float64]("table", times, sensors, layout)
}

func Means(table par.View2[float64], means par.View1[float64]) {
	par.For("means", table.Extent(1), func(s int) {
		var sum, lost float64
		for t := range table.Extent(0) {
			term := table.At(t, s) - lost
			next := sum + term
			sum, lost = next, next-sum-term
		}
		means.Set(s, sum/float64(table.Extent(0)))
	})
	par.Fence()
}
