//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Diffuse(u par.View2[float64], steps int)

func Drive() {
	exam.Each(func(c exam.Case) {
		u := exam.Random(par.NewView2[float64]("u", c.Shape[0], c.Shape[1], c.Layout), 0, 100)

		exam.Call(func() { Diffuse(u, c.Shape[2]) })

		exam.ResultView("u", u)
	})
}
