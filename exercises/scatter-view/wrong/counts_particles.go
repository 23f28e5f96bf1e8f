//go:build ignore

// cause: Each particle adds 1, and not its charge.
//
// want 0 "adds 1"
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	scatter := par.NewScatterView(total, par.ScatterSum)
	scatter.Reset()
	par.For("deposit", cell.Size(), func(p int) {
		scatter.Access().Element(int(cell.At(p))).Add(1)
	})
	scatter.Contribute(total)
}
