//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Interior(A par.View2[float64]) par.View2[float64]

func RowNorms(A par.View2[float64], norms par.View1[float64])

func FetchRow(A par.View2[float64], i int) par.View1[float64]

func Drive() {
	exam.Each(func(c exam.Case) {
		rows, cols := c.Shape[0], c.Shape[1]
		A := exam.Random(par.NewView2[float64]("A", rows, cols, c.Layout), -1, 1)
		norms := exam.Junk(par.NewView1[float64]("norms", rows))
		i := int(exam.Number(0, float64(rows)))

		exam.Call(func() { RowNorms(A, norms) })
		exam.ResultView("norms", norms)

		var row par.View1[float64]
		exam.Call(func() { row = FetchRow(A, i) })
		if !row.Space().AccessibleFromHost() {
			panic("FetchRow returned a View that host code cannot read; return a mirror of it")
		}
		exam.ResultView("FetchRow", row)

		var interior par.View2[float64]
		exam.Call(func() { interior = Interior(A) })
		exam.ResultView("Interior", interior)
		par.Fill(interior, 9)
		exam.ResultView("A after a write through Interior", A)
	})
}
