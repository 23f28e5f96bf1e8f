//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Histogram(x par.View1[float64], counts par.View1[int], largest par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		x := exam.Random(par.NewView1[float64]("x", c.Shape[0]), 0, 1)
		counts := exam.Junk(par.NewView1[int]("counts", c.Shape[1]))
		largest := exam.Junk(par.NewView1[float64]("largest", c.Shape[1]))

		exam.Call(func() { Histogram(x, counts, largest) })

		exam.ResultView("counts", counts)
		exam.ResultView("largest", largest)
		exam.Unchanged(x)
	})
}
