//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func YAx(A par.View2[float64], x, y par.View1[float64]) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		rows, cols := c.Shape[0], c.Shape[1]
		A := exam.Random(par.NewView2[float64]("A", rows, cols, c.Layout), -0.25, 1)
		x := exam.Random(par.NewView1[float64]("x", cols), -0.25, 1)
		y := exam.Random(par.NewView1[float64]("y", rows), -0.25, 1)

		var result float64
		exam.Call(func() { result = YAx(A, x, y) })

		exam.Result("the result", result)
		exam.Unchanged(A)
		exam.Unchanged(x)
		exam.Unchanged(y)
	})
}
