//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Smooth sets each interior point of out to the mean of its four neighbours in the View in.
func Smooth(in, out par.View2[float64]) {
	// Your code goes here.
}

// main is for trying Smooth out, on threads and on sim. Marking does not call it.
func main() {
	const rows, cols = 34, 66
	layout := par.LayoutRight // try par.LayoutLeft too
	in := par.NewView2[float64]("in", rows, cols, layout)
	out := par.NewView2[float64]("out", rows, cols, layout)
	host := in.MirrorView()
	host.Set(1, 2, 100)
	host.Set(0, 1, 20)
	par.DeepCopy(in, host)

	Smooth(in, out)
	got := out.MirrorViewAndCopy()
	fmt.Printf("out(1, 1): got %v, want 30\n", got.At(1, 1))
	fmt.Printf("out(0, 2): got %v, want 0\n", got.At(0, 2))
}
