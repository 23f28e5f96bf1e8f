//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Deposit sets total(c) to the sum of the charges of the particles in cell c.
func Deposit(cell par.View1[int32], charge, total par.View1[float64]) {
	// Your code goes here.
}

// main is for trying Deposit out, on threads and on sim. Marking does not call it.
func main() {
	const particles, cells = 4000, 40
	cell := par.NewView1[int32]("cell", particles)
	charge := par.NewView1[float64]("charge", particles)
	total := par.NewView1[float64]("total", cells)
	par.For("cells", particles, func(p int) { cell.Set(p, int32(p%cells)) })
	par.Fill(charge, 0.5)
	par.Fill(total, -1)

	Deposit(cell, charge, total)
	fmt.Printf("total(3): got %v, want 50\n", total.MirrorViewAndCopy().At(3))
}
