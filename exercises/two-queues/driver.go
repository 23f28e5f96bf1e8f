//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Distance(x, y par.View1[float64], totalX, totalY par.View0[float64]) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		x := exam.Random(par.NewView1[float64]("x", c.Shape[0]), 1, 9)
		y := exam.Random(par.NewView1[float64]("y", c.Shape[0]), 1, 20)
		totalX, totalY := exam.Junk(par.NewView0[float64]("totalX")), exam.Junk(par.NewView0[float64]("totalY"))

		var distance float64
		exam.Call(func() { distance = Distance(x, y, totalX, totalY) })

		exam.ResultView("totalX", totalX)
		exam.ResultView("totalY", totalY)
		exam.ResultView("x", x)
		exam.ResultView("y", y)
		exam.Result("the distance", distance)
	})
}
