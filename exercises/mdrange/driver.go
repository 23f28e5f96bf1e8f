//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Smooth(in, out par.View2[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		in := exam.Random(par.NewView2[float64]("in", c.Shape[0], c.Shape[1], c.Layout), 0, 1)
		out := exam.Random(par.NewView2[float64]("out", c.Shape[0], c.Shape[1], c.Layout), 2, 3)

		exam.Call(func() { Smooth(in, out) })

		exam.ResultView("out", out)
		exam.Unchanged(in)
	})
}
