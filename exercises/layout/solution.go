//go:build ignore

package main

import "stride/runtime/par"

// NewTable puts the times side by side on a CPU, and the sensors on a GPU.
func NewTable(times, sensors int) par.View2[float64] {
	layout := par.LayoutRight
	if par.HostSpace.AccessibleFromKernels() {
		layout = par.LayoutLeft
	}
	return par.NewView2[float64]("table", times, sensors, layout)
}

// Means sets means(s) to the mean of column s.
func Means(table par.View2[float64], means par.View1[float64]) {
	times := table.Extent(0)
	par.For("means", table.Extent(1), func(s int) {
		sum := 0.0
		for t := range times {
			sum += table.At(t, s)
		}
		means.Set(s, sum/float64(times))
	})
}
