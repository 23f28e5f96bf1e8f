//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Medians(A, work par.View2[float64], medians par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		rows, cols, lent := c.Shape[0], c.Shape[1], c.Shape[2]
		A := exam.Random(par.NewView2[float64]("A", rows, cols), 0, 100)
		work := exam.Junk(par.NewView2[float64]("work", lent, cols))
		medians := exam.Junk(par.NewView1[float64]("medians", rows))

		exam.Call(func() { Medians(A, work, medians) })

		exam.ResultView("medians", medians)
		exam.Unchanged(A)
	})
}
