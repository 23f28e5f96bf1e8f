//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Step(next, u par.View2[float64], r float64) float64

func Solve(u par.View2[float64], r, tolerance float64, maxSteps int) int

// Drive takes a shape as the rows, the columns and, for Solve, maxSteps.
func Drive() {
	exam.Each(func(c exam.Case) {
		u := exam.Random(par.NewView2[float64]("u", c.Shape[0], c.Shape[1]), 1, 100)
		r := exam.Number(0.1, 0.2)
		if c.Variant == "Step" {
			next := exam.Junk(par.NewView2[float64]("next", c.Shape[0], c.Shape[1]))
			var change float64
			exam.Call(func() { change = Step(next, u, r) })
			exam.ResultView("next", next)
			exam.Result("the largest change", change)
		} else {
			tolerance := exam.Number(0.5, 1)
			var steps int
			exam.Call(func() { steps = Solve(u, r, tolerance, c.Shape[2]) })
			exam.Result("the number of steps", steps)
		}
		exam.ResultView("u", u)
	})
}
