//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Normalise(A par.View2[float64]) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		A := exam.Random(par.NewView2[float64]("A", c.Shape[0], c.Shape[1], c.Layout), 1, 10)

		var total float64
		exam.Call(func() { total = Normalise(A) })

		exam.ResultView("A", A)
		exam.Result("the total", total)
	})
}
