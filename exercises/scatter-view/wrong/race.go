//go:build ignore

// Right only while no two particles of a cell are added at one time.
//
// want 60 "race"
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	par.Fill(total, 0)
	par.For("deposit", cell.Size(), func(p int) {
		c := int(cell.At(p))
		total.Set(c, total.At(c)+charge.At(p))
	})
}
