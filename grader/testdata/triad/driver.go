//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Triad(a, b, c par.View1[float64], s float64)

func Drive() {
	exam.Each(func(k exam.Case) {
		a := exam.Junk(par.NewView1[float64]("a", k.Shape[0]))
		b := exam.Random(par.NewView1[float64]("b", k.Shape[0]), 0, 1)
		c := exam.Random(par.NewView1[float64]("c", k.Shape[0]), 0, 1)
		s := exam.Number(1, 2)
		exam.Call(func() { Triad(a, b, c, s) })
		exam.ResultView("a", a)
	})
}
