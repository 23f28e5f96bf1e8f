//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/fad"
	"stride/runtime/par"
)

// MatVec sets c to Ab.
func MatVec(A fad.View2, b, c fad.View1) {
	// Replace this launch with one over teams.
	par.For("mat-vec", A.Extent(0), func(i int) {
		fad.Assign(c.At(i), fad.Const(0))
		for j := range A.Extent(1) {
			fad.AddAssign(c.At(i), fad.Mul(A.At(i, j), b.At(j)))
		}
	})
}

// main is for trying it out, on threads and on sim. Marking does not call it.
func main() {
	const m, n, p = 34, 5, 32
	A := fad.NewView2("A", m, n, fad.Contiguous(p))
	b := fad.NewView1("b", n, fad.Contiguous(p))
	c := fad.NewView1("c", m, fad.Contiguous(p))
	par.Fill(A.Storage(), 1)
	par.Fill(b.Storage(), 1)
	MatVec(A, b, c)
	last := c.MirrorViewAndCopy().At(m - 1)
	fmt.Printf("got the value %v and the last partial %v, want 5 and 10\n", last.Value(), last.Partial(p-1))
}
