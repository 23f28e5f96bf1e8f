//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Relax moves each element of u towards target, on the device.
func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	// Your code goes here.
}

// Probe returns the newest value of u(i).
func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	// Your code goes here.
	return 0
}

// main is for trying them out, on threads and on sim. Marking does not call it.
func main() {
	u := par.NewDualView(par.NewView1[float64]("u", 100))
	u.Host().Set(7, 2)
	u.ModifyHost()

	Relax(u, 10, 0.5)
	fmt.Printf("u(7): got %v, want 6\n", Probe(u, 7))
}
