//go:build ignore

// Names the spaces, and keeps a running mean.
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	switch par.Space() {
	case "threads", "serial":
		return par.NewView2[float64]("t", times, sensors, par.LayoutLeft)
	}
	return par.NewView2[float64]("t", times, sensors, par.LayoutRight, par.WithoutInitializing)
}

func Means(table par.View2[float64], means par.View1[float64]) {
	par.For("means", par.Range(0, table.Extent(1)), func(s int) {
		mean := table.At(0, s)
		for t := 1; t < table.Extent(0); t++ {
			mean += (table.At(t, s) - mean) / float64(t+1)
		}
		means.Set(s, mean)
	})
}
