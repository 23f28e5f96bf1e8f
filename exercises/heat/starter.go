//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Step fills next with the plate one step after u, and returns the largest change.
func Step(next, u par.View2[float64], r float64) float64 {
	// Your code goes here.
	return 0
}

// Solve steps u until it has settled, and returns the number of steps.
func Solve(u par.View2[float64], r, tolerance float64, maxSteps int) int {
	// Your code goes here.
	return 0
}

// main is for trying them out, on threads and on sim. Marking does not call it.
func main() {
	const rows, columns = 7, 9
	u := par.NewView2[float64]("u", rows, columns)
	par.For("hot edge", columns, func(j int) { u.Set(0, j, 100) })

	next := par.NewView2[float64]("next", rows, columns)
	fmt.Printf("the first step's largest change: got %v, want 20\n", Step(next, u, 0.2))
	fmt.Printf("steps: got %v, want 44\n", Solve(u, 0.2, 0.1, 1000))

	plate := u.MirrorViewAndCopy()
	for i := range rows {
		for j := range columns {
			fmt.Printf("%6.1f", plate.At(i, j))
		}
		fmt.Println()
	}
	fmt.Printf("the middle: got %.1f, want 33.3\n", plate.At(3, 4))
}
