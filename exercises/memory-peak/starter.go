//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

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
	// Change the rest of this function.
	stages := par.NewView2[float64]("stages", passes+1, n)
	par.DeepCopy(stages.Subview1(0, par.All), u)
	for pass := range passes {
		smooth(stages.Subview1(pass+1, par.All), stages.Subview1(pass, par.All))
	}

	differences := par.NewView1[float64]("differences", n)
	squares := par.NewView1[float64]("squares", n)
	par.For("subtract", n, func(i int) { differences.Set(i, stages.At(passes, i)-u.At(i)) })
	par.For("square", n, func(i int) { squares.Set(i, differences.At(i)*differences.At(i)) })
	return par.Reduce("add up", n, func(i int, sum *float64) { *sum += squares.At(i) })
}

// main is for trying it out. Marking does not call it.
func main() {
	const n = 1024 // so u takes 8 KiB, which the tool counts too
	u := par.NewView1[float64]("u", n)
	par.For("zigzag", n, func(i int) { u.Set(i, float64(i%2)) })
	fmt.Printf("got %.3f, want 255.991\n", Roughness(u, 10))
}
