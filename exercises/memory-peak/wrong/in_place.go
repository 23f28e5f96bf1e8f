//go:build ignore

// Smooths in place, so that neighbours read new values.
// want 0 "the whole of the pass before it"
package main

import "stride/runtime/par"

func smooth(out, in par.View1[float64]) {
	n := in.Size()
	par.For("smooth", n, func(i int) {
		out.Set(i, (in.At((i+n-1)%n)+in.At(i)+in.At((i+1)%n))/3)
	})
}

func Roughness(u par.View1[float64], passes int) float64 {
	n := u.Size()
	now := par.NewView1[float64]("now", n)
	par.DeepCopy(now, u)
	for range passes {
		smooth(now, now)
	}
	return par.Reduce("roughness", n, func(i int, sum *float64) {
		difference := now.At(i) - u.At(i)
		*sum += difference * difference
	})
}
