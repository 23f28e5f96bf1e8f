//go:build ignore

// The right values, with no teams.
//
// want 70 "has a range policy, want team"
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	par.For("evaluate", basis.Extent(0), func(e int) {
		for q := range basis.Extent(1) {
			sum := 0.0
			for i := range basis.Extent(2) {
				sum += basis.At(e, q, i) * weights.At(e, i)
			}
			values.Set(e, q, sum)
		}
	})
}
