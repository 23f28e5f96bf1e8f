//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func YAx(A, x, y par.View1[float64]) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		n, m := c.Shape[0], c.Shape[1]
		A := exam.Random(par.NewView1[float64]("A", n*m), -0.25, 1)
		x := exam.Random(par.NewView1[float64]("x", m), -0.25, 1)
		y := exam.Random(par.NewView1[float64]("y", n), -0.25, 1)

		var result float64
		exam.Call(func() { result = YAx(A, x, y) })

		exam.Result("result", result)
		exam.Unchanged(A)
		exam.Unchanged(x)
		exam.Unchanged(y)
	})
}
