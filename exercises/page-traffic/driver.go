//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Compete(u, fitness par.View1[float64], steps int) float64

// Drive takes a shape as the length and the number of steps.
func Drive() {
	exam.Each(func(c exam.Case) {
		u := exam.Random(par.NewView1[float64]("u", c.Shape[0], par.SharedSpace), 0.1, 1)
		fitness := exam.Random(par.NewView1[float64]("fitness", c.Shape[0], par.SharedSpace), 1, 3)

		var sum float64
		exam.Call(func() { sum = Compete(u, fitness, c.Shape[1]) })

		exam.ResultView("u", u)
		exam.Result("the sum", sum)
	})
}
