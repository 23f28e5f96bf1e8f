//go:build ignore

// A functor, as in C++.
package main

import "stride/runtime/par"

type depositor struct {
	cell    par.ConstView1[int32]
	charge  par.ConstView1[float64]
	scatter par.ScatterView[float64, [1]int]
}

func (d depositor) run(p int) { d.scatter.Access().Element(int(d.cell.At(p))).Add(d.charge.At(p)) }

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	d := depositor{cell.Const(), charge.Const(), par.NewScatterView(total, par.ScatterSum)}
	d.scatter.Reset()
	par.For("deposit", cell.Size(), d.run)
	d.scatter.Contribute(total)
}
