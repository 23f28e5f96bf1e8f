//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// YAx returns yᵀAx, with one parallel iteration for each row of A.
func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	// Your code goes here.
	return 0
}

// main is for trying YAx out. Marking does not call it.
func main() {
	try("small", par.NewView2[float64]("A", 2, 3))
	try("LayoutRight", par.NewView2[float64]("A", 1024, 1024, par.LayoutRight))
	try("LayoutLeft", par.NewView2[float64]("A", 1024, 1024, par.LayoutLeft))
}

func try(name string, A par.View2[float64]) {
	n, m := A.Extent(0), A.Extent(1)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)
	par.Fill(A, 1)
	par.For("x", m, func(i int) { x.Set(i, float64(i+1)) })
	par.Fill(y, 2)
	want := float64(n * m * (m + 1))

	par.Fence()
	timer := par.NewTimer()
	got := YAx(A, x, y)
	rate := timer.Bandwidth(8 * (n*m + m + n))

	if got != want {
		fmt.Printf("%s, %d × %d: got %.0f, want %.0f\n", name, n, m, got, want)
		return
	}
	fmt.Printf("%s, %d × %d: %.0f is right; %v\n", name, n, m, got, rate)
}
