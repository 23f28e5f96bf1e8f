//go:build ignore

// In order only by luck.
package main

import "stride/runtime/par"

func Keep(x par.View1[float64], threshold float64, kept par.View1[float64]) int {
	next := par.NewView0[int]("next")
	par.For("keep", x.Size(), func(i int) {
		if x.At(i) > threshold {
			kept.Set(par.AtomicAdd(next, 1), x.At(i))
		}
	})
	return next.MirrorViewAndCopy().At()
}

func Compound(v par.View1[float64]) {
	par.ScanWith("compound", v.Size(), par.Prod[float64](), func(i int, product *float64, final bool) {
		factor := v.At(i)
		if final {
			v.Set(i, *product)
		}
		*product *= factor
	})
}
