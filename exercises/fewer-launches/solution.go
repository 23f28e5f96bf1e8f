//go:build ignore

package main

import "stride/runtime/par"

// Evaluate sets y(i) to the polynomial's value at x(i).
func Evaluate(c, x, y par.View1[float64]) {
	par.For("evaluate", x.Extent(0), func(i int) {
		at, value := x.At(i), 0.0
		for k := range c.Extent(0) {
			value = value*at + c.At(k)
		}
		y.Set(i, value)
	})
}
