//go:build ignore

// There is one launch, but every step goes through memory.
//
// want 80 "local variable"
package main

import "stride/runtime/par"

func Evaluate(c, x, y par.View1[float64]) {
	par.For("evaluate", x.Extent(0), func(i int) {
		y.Set(i, 0)
		for k := range c.Extent(0) {
			y.Set(i, y.At(i)*x.At(i)+c.At(k))
		}
	})
}
