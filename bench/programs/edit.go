//go:build ignore

// One yᵀAx from start to finish, as a learner runs it after each edit.
package main

import (
	"fmt"

	"stride/runtime/par"
)

// scale is what the benchmark edits on a GPU.
const scale = 1

func main() {
	n, m := 4096, 1024
	A := par.NewView2[float64]("A", n, m)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)

	hA := A.MirrorView()
	for j := range n {
		for i := range m {
			hA.Set(j, i, float64(i+j))
		}
	}
	par.DeepCopy(A, hA)
	par.For("x", m, func(i int) { x.Set(i, 1) })
	par.For("y", n, func(j int) { y.Set(j, 1) })

	sum := par.Reduce("yAx", n, func(j int, update *float64) {
		row := 0.0
		for i := range A.Extent(1) {
			row += A.At(j, i) * x.At(i)
		}
		*update += scale * y.At(j) * row
	})
	if sum != float64(scale*n*m*(n+m-2)/2) {
		panic("wrong result")
	}
	fmt.Println(sum)
}
