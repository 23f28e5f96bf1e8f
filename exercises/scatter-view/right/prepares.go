//go:build ignore

// Clears the totals on the host, and first turns the cells into ints.
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	zeros := total.MirrorView()
	for c := range zeros.Size() {
		zeros.Set(c, 0)
	}
	par.DeepCopy(total, zeros)
	index := par.NewView1[int]("index", cell.Size())
	par.ConvertCopy(index, cell)

	scatter := par.NewScatterView(total, par.ScatterSum)
	par.For("deposit", index.Size(), func(p int) { scatter.Access().Element(index.At(p)).Add(charge.At(p)) })
	scatter.Contribute(total)
}
