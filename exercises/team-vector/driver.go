//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func BatchAx(A par.View3[float64], x, y par.View2[float64]) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		elements, rows, columns := c.Shape[0], c.Shape[1], c.Shape[2]
		A := exam.Random(par.NewView3[float64]("A", elements, rows, columns, c.Layout), -0.25, 1)
		x := exam.Random(par.NewView2[float64]("x", elements, columns, c.Layout), -0.25, 1)
		y := exam.Junk(par.NewView2[float64]("y", elements, rows, c.Layout))

		var squares float64
		exam.Call(func() { squares = BatchAx(A, x, y) })

		exam.ResultView("y", y)
		exam.Result("the sum of squares", squares)
		exam.Unchanged(A)
		exam.Unchanged(x)
	})
}
