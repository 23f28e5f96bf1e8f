//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func NewProblem(n, m int) (par.View2[float64], par.View1[float64], par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		var A par.View2[float64]
		var x, y par.View1[float64]
		exam.Call(func() { A, x, y = NewProblem(c.Shape[0], c.Shape[1]) })

		exam.ResultView("A", A)
		exam.ResultView("x", x)
		exam.ResultView("y", y)
		// A kernel must be able to reach all three.
		if A.Extent(0) == y.Size() && A.Extent(1) == x.Size() {
			exam.Result("yᵀAx", par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
				for i := range A.Extent(1) {
					*update += y.At(j) * A.At(j, i) * x.At(i)
				}
			}))
		}
	})
}
