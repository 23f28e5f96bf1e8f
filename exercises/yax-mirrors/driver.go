//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Load(rows [][]float64, xs, ys []float64) (par.View2[float64], par.View1[float64], par.View1[float64])

func Drive() {
	exam.Each(func(c exam.Case) {
		n, m := c.Shape[0], c.Shape[1]
		rows, xs, ys := make([][]float64, n), draw(m), draw(n)
		for j := range rows {
			rows[j] = draw(m)
		}

		var A par.View2[float64]
		var x, y par.View1[float64]
		exam.Call(func() { A, x, y = Load(rows, xs, ys) })

		// A kernel must find the elements in all three.
		total := 0.0
		if A.Extent(0) == y.Size() && A.Extent(1) == x.Size() {
			total = yAx(A, x, y)
		}
		exam.ResultView("A", A)
		exam.ResultView("x", x)
		exam.ResultView("y", y)
		exam.Result("yᵀAx", total)
	})
}

func yAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		*update += y.At(j) * row
	})
}

// draw gives a slice of n random numbers.
func draw(n int) []float64 {
	numbers := make([]float64, n)
	exam.Random(par.NewUnmanaged1(numbers, n), -0.25, 1)
	return numbers
}
