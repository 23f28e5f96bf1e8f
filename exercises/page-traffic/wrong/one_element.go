//go:build ignore

// Restocks on the host.
// want 75 "Set it in a kernel"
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
			u.Set(i, u.At(i)/largest)
		})
		par.Fence()
		u.Set(0, 0.5)
	}
	return par.Reduce("sum", n, func(i int, sum *float64) { *sum += u.At(i) })
}
