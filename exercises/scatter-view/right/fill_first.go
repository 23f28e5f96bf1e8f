//go:build ignore

// Clears the totals itself, and runs backwards.
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	par.Fill(total, 0)
	sums, last := par.NewScatterView(total, par.ScatterSum), charge.Extent(0)-1
	par.For("deposit", par.Range(0, last+1), func(k int) {
		access := sums.Access()
		access.Element(int(cell.At(last - k))).Add(charge.At(last - k))
	})
	sums.Contribute(total)
}
