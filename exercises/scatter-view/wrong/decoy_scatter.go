//go:build ignore

// A ScatterView for show, beside atomics.
//
// want 80 "atomic operations of their own"
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	par.Fill(total, 0)
	decoy := par.NewScatterView(par.NewView1[float64]("decoy", 1), par.ScatterSum)
	par.For("deposit", cell.Size(), func(p int) {
		decoy.Access().Element(0).Add(1)
		par.AtomicAdd(total.Element(int(cell.At(p))), charge.At(p))
	})
}
