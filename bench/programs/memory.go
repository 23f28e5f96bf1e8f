//go:build ignore

// Eleven Views of 800 MB, of which three are alive at once.
package main

import "stride/runtime/par"

func main() {
	const n = 100_000_000
	total := par.NewView1[float64]("total", n)
	for range 5 {
		a, b := par.NewView1[float64]("a", n), par.NewView1[float64]("b", n)
		par.For("fill", n, func(i int) {
			a.Set(i, float64(i))
			b.Set(i, 1)
		})
		par.For("add", n, func(i int) { total.Set(i, total.At(i)+a.At(i)+b.At(i)) })
	}
	par.Fence()
	if total.At(n-1) != 5*n {
		panic("wrong result")
	}
}
