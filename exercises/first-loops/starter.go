//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Ramp sets x(i) to start + i × step.
func Ramp(x par.View1[float64], start, step float64) {
	// Your code goes here.
}

// Clip copies x to y, with each negative element replaced by 0.
func Clip(x, y par.View1[float64]) {
	// Your code goes here.
}

// main is for trying them out. Marking does not call it.
func main() {
	x, y := par.NewView1[float64]("x", 5), par.NewView1[float64]("y", 5)
	par.Fill(y, 99)
	Ramp(x, -3, 1.5)
	Clip(x, y)
	fmt.Println("Ramp: got", elements(x), "want [-3 -1.5 0 1.5 3]")
	fmt.Println("Clip: got", elements(y), "want [0 0 0 1.5 3]")
}

// elements fetches a View's elements, for printing. Module 2 explains how.
func elements(v par.View1[float64]) []float64 {
	all := make([]float64, v.Extent(0))
	par.DeepCopy(par.NewUnmanaged1(all, len(all)), v)
	return all
}
