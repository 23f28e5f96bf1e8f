//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Evaluate(basis par.View3[float64], weights, values par.View2[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		elements, points, n := c.Shape[0], c.Shape[1], c.Shape[2]
		basis := exam.Random(par.NewView3[float64]("basis", elements, points, n, c.Layout), -0.25, 1)
		weights := exam.Random(par.NewView2[float64]("weights", elements, n, c.Layout), -0.25, 1)
		values := exam.Junk(par.NewView2[float64]("values", elements, points, c.Layout))

		exam.Call(func() { Evaluate(basis, weights, values) })

		exam.ResultView("values", values)
		exam.Unchanged(basis)
		exam.Unchanged(weights)
	})
}
