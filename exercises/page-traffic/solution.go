//go:build ignore

package main

import "stride/runtime/par"

// Compete advances u by so many steps, and returns its sum.
func Compete(u, fitness par.View1[float64], steps int) float64 {
	n := u.Size()
	for range steps {
		// A reduction's result reaches the host without any page of u.
		largest := par.ReduceWith("grow", n, par.Max[float64](), func(i int, most *float64) {
			grown := u.At(i) * fitness.At(i)
			u.Set(i, grown)
			*most = max(*most, grown)
		})
		par.For("rescale", n, func(i int) {
			if i == 0 {
				u.Set(i, 0.5)
			} else {
				u.Set(i, u.At(i)/largest)
			}
		})
	}
	return par.Reduce("sum", n, func(i int, sum *float64) { *sum += u.At(i) })
}
