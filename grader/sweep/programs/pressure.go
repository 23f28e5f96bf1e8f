//go:build ignore

// A kernel over managed memory. Once a balloon leaves too little room for it, its pages are evicted and fetched again at each launch.
package main

import "stride/runtime/par"

//stride:sweep --spaces sim --size pages=4..32 --balloon 1MiB

func main() {
	const perPage = 4096 / 8
	pages := par.IntParam("pages", 16)
	v := par.NewView2[float64]("v", pages, perPage, par.SharedSpace, par.LayoutRight)
	par.Benchmark("touch", par.Cost{}, func() {
		par.For("touch", pages, func(page int) { v.Set(page, 0, v.At(page, 0)+1) })
	})
}
