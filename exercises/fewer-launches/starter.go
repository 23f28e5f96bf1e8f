//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Evaluate sets y(i) to the polynomial's value at x(i).
func Evaluate(c, x, y par.View1[float64]) {
	// Make this fast.
	n := x.Extent(0)
	par.Fill(y, 0)
	for k := range c.Extent(0) {
		par.For("multiply", n, func(i int) { y.Set(i, y.At(i)*x.At(i)) })
		par.For("add", n, func(i int) { y.Set(i, y.At(i)+c.At(k)) })
	}
}

// main is for trying Evaluate out. Marking does not call it.
func main() {
	const points, terms = 200, 10
	c := par.NewView1[float64]("c", terms)
	x, y := par.NewView1[float64]("x", points), par.NewView1[float64]("y", points)
	par.For("c", terms, func(k int) { c.Set(k, float64(k)) })
	par.Fill(x, 10)
	par.Fill(y, -1)

	Evaluate(c, x, y)
	fmt.Printf("got %.0f, want 123456789\n", y.MirrorViewAndCopy().At(points-1))

	if par.Compiled() {
		const calls = 1000
		timer := par.NewTimer()
		for range calls {
			Evaluate(c, x, y)
		}
		par.Fence()
		fmt.Printf("%.1f µs a call\n", 1e6*timer.Seconds()/calls)
	}
}
