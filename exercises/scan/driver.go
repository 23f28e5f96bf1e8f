//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Keep(x par.View1[float64], threshold float64, kept par.View1[float64]) int

func Compound(v par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		n, threshold := c.Shape[0], exam.Number(-0.2, 0.2)
		x := exam.Random(par.NewView1[float64]("x", n), -1, 1)
		kept := exam.Junk(par.NewView1[float64]("kept", n))
		v := exam.Random(par.NewView1[float64]("v", n), 0.95, 1.05)
		switch c.Variant {
		case "none pass":
			par.Fill(x, threshold) // equal is not greater
		case "all pass":
			threshold = -2
		}

		var count int
		exam.Call(func() { count = Keep(x, threshold, kept) })
		exam.Call(func() { Compound(v) })

		exam.Result("the count", count)
		exam.ResultView("kept", kept)
		exam.ResultView("v", v)
		exam.Unchanged(x)
	})
}
