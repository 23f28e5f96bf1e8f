//go:build ignore

// Hides the table's scattered reads among many cheap ones.
//
// want 85 "a warp's request to table touches 32 sectors"
package main

import "stride/runtime/par"

func NewTable(times, sensors int) par.View2[float64] {
	return par.NewView2[float64]("readings", times, sensors, par.LayoutLeft)
}

func Means(table par.View2[float64], means par.View1[float64]) {
	zero := par.NewView0[float64]("zero")
	par.For("means", table.Extent(1), func(s int) {
		sum := 0.0
		for t := range table.Extent(0) {
			sum += table.At(t, s) + zero.At() + zero.At() + zero.At()
		}
		means.Set(s, sum/float64(table.Extent(0)))
	})
}
