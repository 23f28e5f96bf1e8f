//go:build ignore

package main

import "stride/runtime/par"

// Keep copies the elements of x that exceed threshold to the front of kept, in order, and counts them.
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

// Compound replaces each element of v with the product of those before it.
func Compound(v par.View1[float64]) {
	par.ScanWith("compound", v.Size(), par.Prod[float64](), func(i int, product *float64, final bool) {
		// Read the factor before its place is overwritten.
		factor := v.At(i)
		if final {
			v.Set(i, *product)
		}
		*product *= factor
	})
}
