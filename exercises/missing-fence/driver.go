//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Loudest(table par.View2[float64], energies par.View1[float64]) int

func Drive() {
	exam.Each(func(c exam.Case) {
		table := exam.Random(par.NewView2[float64]("table", c.Shape[0], c.Shape[1], par.HostSpace), -1, 1)
		energies := exam.Junk(par.NewView1[float64]("energies", c.Shape[0], par.SharedSpace))

		var loudest int
		exam.Call(func() { loudest = Loudest(table, energies) })

		exam.ResultView("energies", energies)
		exam.Result("the loudest row", loudest)
	})
}
