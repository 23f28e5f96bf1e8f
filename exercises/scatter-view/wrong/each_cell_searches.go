//go:build ignore

// No race, but every cell reads every particle.
//
// want 70 "has 11 iterations, want 300"
package main

import "stride/runtime/par"

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	par.For("search", total.Size(), func(c int) {
		sum := 0.0
		for p := range cell.Size() {
			if int(cell.At(p)) == c {
				sum += charge.At(p)
			}
		}
		total.Set(c, sum)
	})
}
