//go:build ignore

// Common kernels, and the cost of a launch.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	vectors(1 << 24)
	stencil(2000)
	launches(64)
}

// seconds is the mean time of a launch, after one that is not timed.
func seconds(repeats int, launch func()) float64 {
	launch()
	par.Fence()
	timer := par.NewTimer()
	for range repeats {
		launch()
	}
	par.Fence()
	return timer.Seconds() / float64(repeats)
}

func check(right bool) {
	if !right {
		panic("wrong result")
	}
}

func vectors(n int) {
	a, b, c := par.NewView1[float64]("a", n), par.NewView1[float64]("b", n), par.NewView1[float64]("c", n)
	par.Fill(b, 1)
	par.Fill(c, 2)
	triad := seconds(10, func() {
		par.For("triad", n, func(i int) { a.Set(i, b.At(i)+3*c.At(i)) })
	})
	fmt.Printf("triad\t%g\tGB/s\n", float64(24*n)/triad/1e9)

	dot := seconds(10, func() {
		check(par.Reduce("dot", n, func(i int, update *float64) { *update += a.At(i) * c.At(i) }) == float64(14*n))
	})
	fmt.Printf("dot\t%g\tGB/s\n", float64(16*n)/dot/1e9)
}

func stencil(n int) {
	u, v := par.NewView2[float64]("u", n, n), par.NewView2[float64]("v", n, n)
	par.Fill(u, 2)
	sweep := seconds(20, func() {
		par.For("stencil", par.Range(1, n-1), func(j int) {
			for i := 1; i < n-1; i++ {
				v.Set(j, i, 0.25*(u.At(j-1, i)+u.At(j+1, i)+u.At(j, i-1)+u.At(j, i+1)))
			}
		})
	})
	check(v.At(n-2, n-2) == 2)
	fmt.Printf("five-point stencil\t%g\tGB/s\n", float64(16*n*n)/sweep/1e9)
}

func launches(n int) {
	const repeats = 20000
	a := par.NewView1[float64]("a", n)
	launch := seconds(repeats, func() {
		par.For("tiny", n, func(i int) { a.Set(i, a.At(i)+1) })
	})
	check(a.At(n-1) == repeats+1)
	fmt.Printf("launch of %d iterations\t%g\tµs\n", n, launch*1e6)
}
