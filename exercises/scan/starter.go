//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Keep copies the elements of x that exceed threshold to the front of kept, in order, and counts them.
func Keep(x par.View1[float64], threshold float64, kept par.View1[float64]) int {
	// Your code goes here.
	return 0
}

// Compound replaces each element of v with the product of those before it.
func Compound(v par.View1[float64]) {
	// Your code goes here.
}

// main is for trying your functions out, on threads and on sim. Marking does not call it.
func main() {
	numbers := [5]float64{5, 1, 9, 4, 7}
	x, kept := par.NewView1[float64]("x", 5), par.NewView1[float64]("kept", 5)
	par.For("fill", 5, func(i int) { x.Set(i, numbers[i]) })

	fmt.Printf("Keep: got %v, want 3\n", Keep(x, 4, kept))
	show(kept, "5 9 7 0 0")
	Compound(x)
	show(x, "1 5 5 45 180")
}

func show(v par.View1[float64], want string) {
	host := v.MirrorViewAndCopy()
	fmt.Print(v.Label(), ": got")
	for i := range host.Size() {
		fmt.Print(" ", host.At(i))
	}
	fmt.Println(", want", want)
}
