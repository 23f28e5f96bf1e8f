//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func GeometricMean(x par.View1[float64]) float64

func TopTwo(x par.View1[float64]) (first, second float64)

func Drive() {
	exam.Each(func(c exam.Case) {
		n := c.Shape[0]
		x := exam.Random(par.NewView1[float64]("x", n), 1, 1000)
		var mean, first, second float64
		exam.Call(func() { mean = GeometricMean(x) })

		switch c.Variant {
		case "negative":
			exam.Random(x, -1000, -1)
		case "tied":
			par.For("tie", 2, func(i int) { x.Set(i*(n-1), 2000) })
		}
		exam.Call(func() { first, second = TopTwo(x) })

		exam.Result("GeometricMean", mean)
		exam.Result("first", first)
		exam.Result("second", second)
		exam.Unchanged(x)
	})
}
