//go:build ignore

// Right, but slow on a CPU.
//
// want 80 "0 updates"
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	par.Fill(total, 0)
	par.For("deposit", cell.Size(), func(p int) { par.AtomicAdd(total.Element(int(cell.At(p))), charge.At(p)) })
}
