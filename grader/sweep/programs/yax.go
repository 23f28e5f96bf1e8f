//go:build ignore

// The bandwidth of yᵀAx as the matrix goes from wide to tall.
package main

import "stride/runtime/par"

//stride:sweep --size rows=1..2^21:8 --layouts right,left --repeats 2..10 --budget 8s

func main() {
	n := par.IntParam("rows", 4096)
	m := max(1, par.IntParam("elements", 1<<23)/n)
	A := par.NewView2[float64]("A", n, m)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)
	par.Fill(A, 1)
	par.Fill(x, 1)
	par.Fill(y, 1)

	par.Benchmark("yAx", par.Cost{Bytes: 8 * (n*m + m + n), Flops: 2 * (n*m + n)}, func() {
		sum := par.Reduce("yAx", n, func(j int, update *float64) {
			row := 0.0
			for i := range m {
				row += A.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		})
		if sum != float64(n*m) {
			panic("wrong result")
		}
	})
}
