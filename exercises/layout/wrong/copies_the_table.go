//go:build ignore

// Copies the table to the layout that it should have had.
//
// want 95 "at their peak"
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	return par.NewView2[float64]("table", times, sensors, par.LayoutLeft)
}

func Means(table par.View2[float64], means par.View1[float64]) {
	better := par.NewView2[float64]("better", table.Extent(0), table.Extent(1), par.LayoutRight)
	par.DeepCopy(better, table)
	par.For("means", better.Extent(1), func(s int) {
		sum := 0.0
		for t := range better.Extent(0) {
			sum += better.At(t, s)
		}
		means.Set(s, sum/float64(better.Extent(0)))
	})
}
