//go:build ignore

package main

import "stride/runtime/par"

// smooth sets out to one pass over in.
func smooth(out, in par.View1[float64]) {
	n := in.Size()
	par.For("smooth", n, func(i int) {
		out.Set(i, (in.At((i+n-1)%n)+in.At(i)+in.At((i+1)%n))/3)
	})
}

// Roughness is the squared distance of u from itself after so many passes of smoothing.
func Roughness(u par.View1[float64], passes int) float64 {
	n := u.Size()
	// A pass needs only the one before it, so two Views can take turns.
	now, next := par.NewView1[float64]("now", n), par.NewView1[float64]("next", n)
	par.DeepCopy(now, u)
	for range passes {
		smooth(next, now)
		now, next = next, now
	}
	return par.Reduce("roughness", n, func(i int, sum *float64) {
		difference := now.At(i) - u.At(i)
		*sum += difference * difference
	})
}
