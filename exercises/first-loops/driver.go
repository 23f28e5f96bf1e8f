//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Ramp(x par.View1[float64], start, step float64)

func Clip(x, y par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		n := c.Shape[0]
		ramp := exam.Junk(par.NewView1[float64]("ramp", n))
		start, step := exam.Number(1, 2), exam.Number(0.25, 0.75)
		x := exam.Random(par.NewView1[float64]("x", n), -1, 1)
		y := exam.Junk(par.NewView1[float64]("y", n))

		exam.Call(func() {
			Ramp(ramp, start, step)
			Clip(x, y)
		})

		exam.ResultView("ramp", ramp)
		exam.ResultView("y", y)
		exam.Unchanged(x)
	})
}
