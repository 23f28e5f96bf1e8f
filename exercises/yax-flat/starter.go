//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// YAx returns yᵀAx. A holds the matrix row after row.
func YAx(A, x, y par.View1[float64]) float64 {
	n, m := y.Extent(0), x.Extent(0)
	// Make this parallel.
	total := 0.0
	for j := range n {
		row := 0.0
		for i := range m {
			row += A.At(j*m+i) * x.At(i)
		}
		total += y.At(j) * row
	}
	return total
}

// main is for trying YAx out. Marking does not call it.
func main() {
	n, m := 4096, 1024
	if !par.Compiled() {
		n, m = 64, 16
	}
	A, x, y := par.NewView1[float64]("A", n*m), par.NewView1[float64]("x", m), par.NewView1[float64]("y", n)
	par.Fill(A, 1)
	par.For("x", m, func(i int) { x.Set(i, float64(i+1)) })
	par.Fill(y, 2)

	fmt.Printf("got %.0f, want %d\n", YAx(A, x, y), n*m*(m+1))
	fmt.Println(par.Benchmark("yAx", par.Cost{Bytes: 8 * (n*m + m + n)}, func() { YAx(A, x, y) }))
}
