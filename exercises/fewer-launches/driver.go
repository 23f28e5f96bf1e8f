//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Evaluate(c, x, y par.View1[float64])

func Drive() {
	exam.Each(func(size exam.Case) {
		c := exam.Random(par.NewView1[float64]("c", size.Shape[1]), 0.1, 1)
		x := exam.Random(par.NewView1[float64]("x", size.Shape[0]), -0.25, 1)
		y := exam.Junk(par.NewView1[float64]("y", size.Shape[0]))

		exam.Call(func() { Evaluate(c, x, y) })

		exam.ResultView("y", y)
		exam.Unchanged(c)
		exam.Unchanged(x)
	})
}
