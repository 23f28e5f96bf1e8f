//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Scale sets y to factor × x, and returns the sum of the squares of y.
func Scale(x, y par.View1[float64], factor float64) float64 {
	// Your code goes here.
	return 0
}

// main is for trying Scale out. Marking does not call it.
func main() {
	x, y := par.NewView1[float64]("x", 10), par.NewView1[float64]("y", 10)
	par.Fill(x, 1)
	fmt.Printf("got %v, want 90\n", Scale(x, y, 3))
}
