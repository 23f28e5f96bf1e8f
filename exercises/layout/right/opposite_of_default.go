//go:build ignore

// Asks an empty View what the default is, and takes the other layout.
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	other := map[par.Layout]par.Layout{par.LayoutLeft: par.LayoutRight, par.LayoutRight: par.LayoutLeft}
	return par.NewView2[float64]("readings", times, sensors, other[par.NewView2[float64]("probe", 0, 0).Layout()])
}

func Means(table par.View2[float64], means par.View1[float64]) {
	weight := 1 / float64(table.Extent(0))
	par.For("means", means.Size(), func(s int) {
		mean := 0.0
		for t := table.Extent(0) - 1; t >= 0; t-- {
			mean += weight * table.At(t, s)
		}
		means.Set(s, mean)
	})
}
