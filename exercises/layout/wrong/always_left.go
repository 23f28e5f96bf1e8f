//go:build ignore

// Right for a CPU only.
//
// want 85 "sectors on average"
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	return par.NewView2[float64]("table", times, sensors, par.LayoutLeft)
}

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
