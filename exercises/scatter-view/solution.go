//go:build ignore

package main

import "stride/runtime/par"

// Deposit sets total(c) to the sum of the charges of the particles in cell c.
func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	scatter := par.NewScatterView(total, par.ScatterSum)
	scatter.Reset()
	par.For("deposit", cell.Size(), func(p int) {
		scatter.Access().Element(int(cell.At(p))).Add(charge.At(p))
	})
	scatter.Contribute(total)
}
