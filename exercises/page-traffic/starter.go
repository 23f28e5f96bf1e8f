//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Compete advances u by so many steps, and returns its sum.
func Compete(u, fitness par.View1[float64], steps int) float64 {
	n := u.Size()
	for range steps {
		par.For("grow", n, func(i int) { u.Set(i, u.At(i)*fitness.At(i)) })
		par.Fence()

		// From here on, the host uses u. Change that.
		largest := 0.0
		for i := range n {
			largest = max(largest, u.At(i))
		}
		for i := range n {
			u.Set(i, u.At(i)/largest)
		}
		u.Set(0, 0.5)
	}
	sum := 0.0
	for i := range n {
		sum += u.At(i)
	}
	return sum
}

// main is for trying it out, on threads and on sim. Marking does not call it.
func main() {
	const n = 2048 // four pages
	u := par.NewView1[float64]("u", n, par.SharedSpace)
	fitness := par.NewView1[float64]("fitness", n, par.SharedSpace)
	par.For("begin", n, func(i int) {
		u.Set(i, 1)
		fitness.Set(i, float64(1+i%2))
	})
	fmt.Printf("got %v, want 1056.46875\n", Compete(u, fitness, 5))
}
