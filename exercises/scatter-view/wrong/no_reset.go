//go:build ignore

// want 0 "still holds the junk"
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	scatter := par.NewScatterView(total, par.ScatterSum)
	par.For("deposit", cell.Size(), func(p int) {
		scatter.Access().Element(int(cell.At(p))).Add(charge.At(p))
	})
	scatter.Contribute(total)
}
