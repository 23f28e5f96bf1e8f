//go:build ignore

// Estimates the gradient from nearby losses.
// want 10 "gradient[0]"
package main

import (
	"math"

	"stride/runtime/par"
)

func Loss(t, y par.View1[float64], room, excess, rate float64) (loss float64, gradient [3]float64) {
	at := func(room, excess, rate float64) float64 {
		return par.Reduce("loss", t.Size(), func(i int, sum *float64) {
			miss := room + excess*math.Exp(-rate*t.At(i)) - y.At(i)
			*sum += miss * miss
		})
	}
	const h = 1e-7
	loss = at(room, excess, rate)
	return loss, [3]float64{(at(room+h, excess, rate) - loss) / h, (at(room, excess+h, rate) - loss) / h, (at(room, excess, rate+h) - loss) / h}
}
