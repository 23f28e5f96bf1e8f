//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Loss(t, y par.View1[float64], room, excess, rate float64) (loss float64, gradient [3]float64)

// Drive puts the model above every reading, so that no sum cancels and a tight tolerance is fair.
func Drive() {
	exam.Each(func(c exam.Case) {
		t := exam.Random(par.NewView1[float64]("t", c.Shape[0]), 0.1, 3)
		y := exam.Random(par.NewView1[float64]("y", c.Shape[0]), 10, 19)
		room, excess, rate := exam.Number(20, 25), exam.Number(40, 70), exam.Number(0.2, 0.9)

		var loss float64
		var gradient [3]float64
		exam.Call(func() { loss, gradient = Loss(t, y, room, excess, rate) })

		exam.Result("the loss", loss)
		exam.Result("gradient[0]", gradient[0])
		exam.Result("gradient[1]", gradient[1])
		exam.Result("gradient[2]", gradient[2])
	})
}
