//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func NewTable(times, sensors int) par.View2[float64]

func Means(table par.View2[float64], means par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		table := exam.Random(exam.Name("table", NewTable(c.Shape[0], c.Shape[1])), -0.25, 1)
		means := exam.Junk(par.NewView1[float64]("means", c.Shape[1]))

		exam.Call(func() { Means(table, means) })

		exam.ResultView("table", table)
		exam.ResultView("means", means)
		// A GPU's layout is judged by what its warps do.
		if par.HostSpace.AccessibleFromKernels() {
			exam.Result("table.Stride(0)", table.Stride(0))
		}
	})
}
