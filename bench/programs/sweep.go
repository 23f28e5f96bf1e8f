//go:build ignore

// The bandwidth of yᵀAx under both layouts, as a matrix of a fixed size goes from wide to tall.
//
// All the points are in one run, since starting on a GPU takes longer than any of them.
// Their labels are those that stride sweep gives the points of a grid, so it can record and draw them.
package main

import (
	"fmt"

	"stride/runtime/par"
)

//stride:sweep --repeats 3

func main() {
	elements := par.IntParam("elements", 1<<26)
	for rows := 1 << 12; rows <= elements/4; rows *= 2 {
		measure(rows, elements/rows, par.LayoutRight, "right")
		measure(rows, elements/rows, par.LayoutLeft, "left")
	}
}

func measure(n, m int, layout par.Layout, layoutName string) {
	A, x, y := par.NewView2[float64]("A", n, m, layout), par.NewView1[float64]("x", m), par.NewView1[float64]("y", n)
	par.Fill(A, 1)
	par.Fill(x, 2)
	par.Fill(y, 3)
	label, sum := fmt.Sprintf("yAx/rows:%d/layout:%s", n, layoutName), 0.0
	rate, _ := par.Benchmark(label, par.Cost{Bytes: 8 * (n*m + m + n), Flops: 2 * (n*m + n)}, func() {
		sum = par.Reduce("yAx", n, func(j int, update *float64) {
			row := 0.0
			for i := range m {
				row += A.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		})
	}).GBPerSecond()
	if sum != float64(6*n*m) {
		panic("wrong result")
	}
	fmt.Printf("%d × %d, %v\t%g\tGB/s\n", n, m, layout, rate)
}
