//go:build ignore

// Transposes the table in place of choosing a layout.
//
// want 0
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	return par.NewView2[float64]("table", sensors, times)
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
