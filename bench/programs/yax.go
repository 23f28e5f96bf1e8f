//go:build ignore

// The bandwidth of yᵀAx under both layouts.
package main

import (
	"fmt"

	"stride/runtime/par"
)

const repeats = 10

func main() {
	for _, n := range []int{4096, 16384} {
		measure(n, 1024, par.LayoutRight)
		measure(n, 1024, par.LayoutLeft)
	}
}

func measure(n, m int, layout par.Layout) {
	A := par.NewView2[float64]("A", n, m, layout)
	x := par.NewView1[float64]("x", m)
	y := par.NewView1[float64]("y", n)
	par.For("A", n, func(j int) {
		for i := range m {
			A.Set(j, i, float64(i+j))
		}
	})
	par.Fill(x, 1)
	par.Fill(y, 1)

	timer := par.NewTimer()
	for repeat := range 1 + repeats {
		if repeat == 1 {
			timer.Reset()
		}
		sum := par.Reduce("yAx", n, func(j int, update *float64) {
			row := 0.0
			for i := range m {
				row += A.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		})
		if sum != float64(n*m*(n+m-2)/2) {
			panic("wrong result")
		}
	}
	bytes := float64(repeats * 8 * (n*m + m + n))
	fmt.Printf("%d × %d, %v\t%g\tGB/s\n", n, m, layout, bytes/timer.Seconds()/1e9)
}
