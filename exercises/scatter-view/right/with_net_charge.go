//go:build ignore

// Finds the net charge in the same kernel, and prints it.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	scatter := par.NewScatterView(total, par.ScatterSum)
	scatter.Reset()
	net := par.Reduce("deposit", charge.Size(), func(p int, update *float64) {
		*update += charge.At(p)
		scatter.Access().Element(int(cell.At(p))).Add(charge.At(p))
	})
	scatter.Contribute(total)
	fmt.Println("net charge:", net)
}
