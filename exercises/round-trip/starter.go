//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Smooth replaces signal by what so many steps of smoothing make of it.
func Smooth(signal []float64, steps int) {
	// Your code goes here.
}

// step sets each element of next from its neighbours in now. The ends keep their values.
func step(next, now par.View1[float64]) {
	n := now.Extent(0)
	par.For("smooth", n, func(i int) {
		if i == 0 || i == n-1 {
			next.Set(i, now.At(i))
		} else {
			next.Set(i, (now.At(i-1)+2*now.At(i)+now.At(i+1))/4)
		}
	})
}

// main is for trying Smooth out, on threads and on sim. Marking does not call it.
func main() {
	signal := []float64{0, 0, 0, 64, 0, 0, 0}
	Smooth(signal, 3)
	fmt.Println("got ", signal)
	fmt.Println("want [0 6 15 20 15 6 0]")
}
