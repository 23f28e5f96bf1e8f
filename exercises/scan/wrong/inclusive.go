//go:build ignore

// cause: Each product includes its own element. Store the running value first, and multiply afterwards.
package main

import "stride/runtime/par"

func Keep(x par.View1[float64], threshold float64, kept par.View1[float64]) int {
	return par.Scan("keep", x.Size(), func(i int, place *int, final bool) {
		if x.At(i) > threshold {
			if final {
				kept.Set(*place, x.At(i))
			}
			*place += 1
		}
	})
}

func Compound(v par.View1[float64]) {
	par.ScanWith("compound", v.Size(), par.Prod[float64](), func(i int, product *float64, final bool) {
		*product *= v.At(i)
		if final {
			v.Set(i, *product)
		}
	})
}
