//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

// The answer must define each function that has no body here.
func Scale(x, y par.View1[float64], factor float64) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		x := exam.Random(par.NewView1[float64]("x", c.Shape[0]), -1, 1)
		y := exam.Junk(par.NewView1[float64]("y", c.Shape[0]))
		factor := exam.Number(2, 3)

		var squares float64
		exam.Call(func() { squares = Scale(x, y, factor) })

		exam.ResultView("y", y)
		exam.Result("the result", squares)
		exam.Unchanged(x)
	})
}
