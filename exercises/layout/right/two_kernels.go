//go:build ignore

// Sums into a vector of its own, and divides in a second kernel.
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
	sums := par.NewView1[float64]("sums", means.Size())
	par.For("sums", sums.Size(), func(s int) { sums.Set(s, columnSum(table.Const(), s)) })
	par.For("divide", sums.Size(), func(s int) { means.Set(s, sums.At(s)/float64(table.Extent(0))) })
}

func columnSum(table par.ConstView2[float64], s int) (sum float64) {
	for t := range table.Extent(0) {
		sum += table.At(t, s)
	}
	return sum
}
