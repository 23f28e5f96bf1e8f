//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Place(input par.View2[float64]) par.View2[float64]

func Drive() {
	exam.Each(func(c exam.Case) {
		n, m := c.Shape[0], c.Shape[1]
		input := exam.Random(par.NewView2[float64]("input", n, m, c.Layout, par.HostSpace), -0.25, 1)

		var A par.View2[float64]
		exam.Call(func() { A = Place(input) })

		// This is yᵀAx with ones for x and y. It shows that a kernel finds the elements.
		total := par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
			for i := range A.Extent(1) {
				*update += A.At(j, i)
			}
		})
		exam.ResultView("A", A)
		exam.Result("yᵀAx", total)
		if c.Variant == "strides" {
			exam.Result("A.Stride(0)", A.Stride(0))
		}
		exam.Unchanged(input)
	})
}
