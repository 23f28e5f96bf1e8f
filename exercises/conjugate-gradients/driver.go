//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Multiply(starts, columns par.View1[int], values, x, y par.View1[float64])

func Dot(x, y par.View1[float64]) float64

func Solve(starts, columns par.View1[int], values, b, x par.View1[float64], tolerance float64, maxIterations int) int

// Drive takes a shape as the number of rows and, for Solve, maxIterations.
func Drive() {
	exam.Each(func(c exam.Case) {
		n := c.Shape[0]
		starts, columns, values := matrix(n)
		b := exam.Random(par.NewView1[float64]("b", n), 1, 2)
		x := exam.Random(par.NewView1[float64]("x", n), 2, 4)
		if c.Variant == "Multiply and Dot" {
			y := exam.Junk(par.NewView1[float64]("y", n))
			var dot float64
			exam.Call(func() {
				Multiply(starts, columns, values, x, y)
				dot = Dot(x, b)
			})
			exam.ResultView("y", y)
			exam.Result("the dot product", dot)
			return
		}
		tolerance := exam.Number(0.001, 0.002)
		if c.Variant == "Solve, with a guess that is good enough" {
			tolerance = 1000
		}
		var iterations int
		exam.Call(func() { iterations = Solve(starts, columns, values, b, x, tolerance, c.Shape[1]) })
		exam.Result("the number of iterations", iterations)
		exam.ResultView("x", x)
		exam.ResultView("b", b)
	})
}

// matrix joins each row to those 1 and 3 away. A diagonal that outweighs the rest of its row makes it positive definite.
func matrix(n int) (starts, columns par.View1[int], values par.View1[float64]) {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = exam.Number(0.5, 1)
	}
	rowStarts, entryColumns, entries := []int{0}, []int{}, []float64{}
	for i := range n {
		entryColumns, entries = append(entryColumns, i), append(entries, exam.Number(5, 7))
		for _, j := range []int{i - 3, i - 1, i + 1, i + 3} {
			if 0 <= j && j < n {
				entryColumns, entries = append(entryColumns, j), append(entries, -weights[i]*weights[j])
			}
		}
		rowStarts = append(rowStarts, len(entries))
	}
	return viewOf("starts", rowStarts), viewOf("columns", entryColumns), viewOf("values", entries)
}

func viewOf[T any](label string, elements []T) par.View1[T] {
	v := par.NewView1[T](label, len(elements))
	par.DeepCopy(v, par.NewUnmanaged1(elements, len(elements)))
	return v
}
