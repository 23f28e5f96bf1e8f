//go:build ignore

// Works on a copy in the layout that it prefers, through a helper, and prints.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	fmt.Println("score: 0")
	B := par.NewView2[float64]("B", A.Extent(0), A.Extent(1), par.LayoutRight)
	par.DeepCopy(B, A)
	return par.Reduce("yAx", B.Extent(0), func(j int, update *float64) {
		*update += y.At(j) * sum(B.Extent(1), func(i int) float64 { return B.At(j, i) * x.At(i) })
	})
}

func sum(n int, term func(int) float64) (total float64) {
	for i := range n {
		total += term(i)
	}
	return total
}

func main() { panic("marking must not call main") }
