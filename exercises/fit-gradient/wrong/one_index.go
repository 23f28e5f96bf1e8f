//go:build ignore

// cause: All three inputs have the index 0, so their derivatives are added together.
// want 10 "the index 0"
package main

import (
	"stride/runtime/fad"
	"stride/runtime/par"
)

func Loss(t, y par.View1[float64], room, excess, rate float64) (loss float64, gradient [3]float64) {
	total := par.ReduceWith("loss", t.Size(), fad.Sum[[3]float64](), func(i int, sum *fad.Fixed[[3]float64]) {
		decay := fad.Exp(fad.Mul(fad.Variable(rate, 0), fad.Const(-t.At(i))))
		model := fad.Add(fad.Variable(room, 0), fad.Mul(fad.Variable(excess, 0), decay))
		miss := fad.Sub(model, fad.Const(y.At(i)))
		fad.AddAssign(sum, fad.Mul(miss, miss))
	})
	return total.Value(), total.Gradient()
}
