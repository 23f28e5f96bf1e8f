//go:build ignore

package main

import "stride/runtime/par"

func Scale(x, y par.View1[float64], factor float64) float64 {
	return par.Reduce("scale", x.Size(), func(i int, update *float64) {
		y.Set(i, factor*x.At(i))
		*update += y.At(i) * y.At(i)
	})
}
