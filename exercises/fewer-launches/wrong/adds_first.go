//go:build ignore

// cause: The coefficient is added before the multiplication, so every power is one too high.
//
// want 0 "one too high"
package main

import "stride/runtime/par"

func Evaluate(c, x, y par.View1[float64]) {
	par.For("evaluate", x.Extent(0), func(i int) {
		at, value := x.At(i), 0.0
		for k := range c.Extent(0) {
			value = (value + c.At(k)) * at
		}
		y.Set(i, value)
	})
}
