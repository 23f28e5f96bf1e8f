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
	for _, layout := range []par.Layout{par.LayoutRight, par.LayoutLeft} {
		if _, right := try(2, 3, layout); !right {
			return
		}
		if rate, right := try(1024, 1024, layout); right {
			fmt.Printf("%v: right, at %v\n", layout, rate)
		}
	}
}

// try calls YAx on numbers whose result is known, and says so if it is wrong.
func try(n, m int, layout par.Layout) (rate par.Rate, right bool) {
	A := par.NewView2[float64]("A", n, m, layout)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)
	par.Fill(A, 1)
	par.For("x", m, func(i int) { x.Set(i, float64(i+1)) })
	par.Fill(y, 2)
	want := float64(n * m * (m + 1))

	par.Fence()
	timer := par.NewTimer()
	got := YAx(A, x, y)
	rate = timer.Bandwidth(8 * (n*m + m + n))

	if got != want {
		fmt.Printf("%d × %d, %v: got %.0f, want %.0f\n", n, m, layout, got, want)
	}
	return rate, got == want
}
