//go:build ignore

package main

import (
	"fmt"
	"math"

	"stride/runtime/par"
)

// Loss is the model's squared error, with its derivatives with respect to room, excess and rate.
func Loss(t, y par.View1[float64], room, excess, rate float64) (loss float64, gradient [3]float64) {
	// Import "stride/runtime/fad", and do this on dual numbers.
	loss = par.Reduce("loss", t.Size(), func(i int, sum *float64) {
		miss := room + excess*math.Exp(-rate*t.At(i)) - y.At(i)
		*sum += miss * miss
	})
	return loss, gradient
}

// main is for trying it out. Marking does not call it.
func main() {
	t, y := par.NewView1[float64]("t", 2), par.NewView1[float64]("y", 2)
	par.For("readings", 2, func(i int) {
		t.Set(i, float64(i))
		y.Set(i, float64(79-32*i))
	})
	loss, gradient := Loss(t, y, 20, 60, 0.6931471805599453) // the excess halves in each unit of time
	fmt.Printf("got %.4g and %.4g, want 10 and [8 5 -180]\n", loss, gradient)
}
