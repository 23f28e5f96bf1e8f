//go:build ignore

// Keeps u on the device for the steps, and then fetches all of it for one number.
// want 20 "outside any kernel"
package main

import "stride/runtime/par"

func Compete(u, fitness par.View1[float64], steps int) float64 {
	n := u.Size()
	for range steps {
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
	par.Fence()
	sum := 0.0
	for i := range n {
		sum += u.At(i)
	}
	return sum
}
