//go:build ignore

// Clears the totals in a kernel, and contributes another View to them.
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	par.For("clear", total.Size(), func(c int) { total.Set(c, 0) })
	scatter := par.NewScatterView(par.NewView1[float64]("sums", total.Size()), par.ScatterSum)
	par.For("deposit", cell.Size(), func(p int) {
		c, q := cell.At(p), charge.At(p)
		scatter.Access().Element(int(c)).Add(q)
	})
	par.Fence()
	scatter.Contribute(total)
}
