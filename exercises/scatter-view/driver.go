//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Deposit(cell par.View1[int32], charge, total par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		particles, cells := c.Shape[0], c.Shape[1]
		cell := exam.Random(par.NewView1[int32]("cell", particles), 0, float64(cells))
		charge := exam.Random(par.NewView1[float64]("charge", particles), -0.25, 1)
		total := exam.Junk(par.NewView1[float64]("total", cells))

		exam.Call(func() { Deposit(cell, charge, total) })

		exam.ResultView("total", total)
		exam.Unchanged(cell)
		exam.Unchanged(charge)
	})
}
