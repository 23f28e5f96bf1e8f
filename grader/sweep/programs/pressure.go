//go:build ignore

// A kernel over managed memory. The balloon leaves room for 256 pages, and any more are evicted and fetched again at each launch.
package main

import "stride/runtime/par"

//stride:sweep --spaces sim --size pages=64..1024 --balloon 1023MiB

func main() {
	const perPage = 4096 / 8
	pages := par.IntParam("pages", 16)
	v := par.NewView2[float64]("v", pages, perPage, par.SharedSpace, par.LayoutRight)
	par.Benchmark("touch", par.Cost{}, func() {
		par.For("touch", pages, func(page int) { v.Set(page, 0, v.At(page, 0)+1) })
	})
}
