//go:build ignore

// cause: On a CPU, each thread adds to a copy of its own. Contribute gathers the copies.
//
// want 0 "Contribute gathers"
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	scatter := par.NewScatterView(total, par.ScatterSum)
	scatter.Reset()
	par.For("deposit", cell.Size(), func(p int) {
		scatter.Access().Element(int(cell.At(p))).Add(charge.At(p))
	})
}
