//go:build ignore

// Still stores the differences and their squares.
// want 65 "in one reduction"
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
	now, next := par.NewView1[float64]("now", n), par.NewView1[float64]("next", n)
	par.DeepCopy(now, u)
	for range passes {
		smooth(next, now)
		now, next = next, now
	}
	differences, squares := par.NewView1[float64]("differences", n), par.NewView1[float64]("squares", n)
	par.For("subtract", n, func(i int) { differences.Set(i, now.At(i)-u.At(i)) })
	par.For("square", n, func(i int) { squares.Set(i, differences.At(i)*differences.At(i)) })
	return par.Reduce("add up", n, func(i int, sum *float64) { *sum += squares.At(i) })
}
