//go:build ignore

// cause: The exponential is worked out on plain numbers, which drops its derivative.
// want 10 "drops its derivative"
package main

import (
	"math"

	"stride/runtime/fad"
	"stride/runtime/par"
)

func Loss(t, y par.View1[float64], room, excess, rate float64) (loss float64, gradient [3]float64) {
	total := par.ReduceWith("loss", t.Size(), fad.Sum[[3]float64](), func(i int, sum *fad.Fixed[[3]float64]) {
		decay := fad.Const(math.Exp(-rate * t.At(i)))
		model := fad.Add(fad.Variable(room, 0), fad.Mul(fad.Variable(excess, 1), decay))
		miss := fad.Sub(model, fad.Const(y.At(i)))
		fad.AddAssign(sum, fad.Mul(miss, miss))
	})
	return total.Value(), total.Gradient()
}
