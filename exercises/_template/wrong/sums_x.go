//go:build ignore

// Answers in this folder must lose marks. A learner whose results are the same as this one's is told its cause.
//
// cause: That is the sum of the squares of x, and not of y.
//
// want 0 "squares of x"
package main

import "stride/runtime/par"

func Scale(x, y par.View1[float64], factor float64) float64 {
	return par.Reduce("scale", x.Size(), func(i int, update *float64) {
		y.Set(i, factor*x.At(i))
		*update += x.At(i) * x.At(i)
	})
}
