//go:build ignore

// Scatters into a View of its own, and copies that.
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	fresh := par.NewView1[float64]("fresh", total.Size())
	scatter := par.NewScatterView(fresh, par.ScatterSum)
	par.For("deposit", cell.Size(), func(p int) { scatter.Access().Element(int(cell.At(p))).Add(charge.At(p)) })
	scatter.Contribute(fresh)
	par.DeepCopy(total, fresh)
}
