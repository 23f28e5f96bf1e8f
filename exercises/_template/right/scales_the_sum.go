//go:build ignore

// Answers in this folder must earn full marks. They show that the checks are not too strict.
package main

import "stride/runtime/par"

func Scale(x, y par.View1[float64], factor float64) float64 {
	return factor * factor * par.Reduce("scale", y.Size(), func(i int, update *float64) {
		y.Set(i, x.At(i)*factor)
		*update += x.At(i) * x.At(i)
	})
}
