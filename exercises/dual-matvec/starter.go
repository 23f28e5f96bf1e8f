//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/fad"
	"stride/runtime/par"
)

// Means sets c to the weighted means of b.
func Means(A fad.View2, b, c fad.View1) {
	// Replace this View and this launch with temporaries and teams.
	weights := fad.NewView1("weights", A.Extent(0), A.Partials())
	par.For("means", A.Extent(0), func(i int) {
		fad.Assign(c.At(i), fad.Const(0))
		for j := range A.Extent(1) {
			fad.AddAssign(c.At(i), fad.Mul(A.At(i, j), b.At(j)))
			fad.AddAssign(weights.At(i), A.At(i, j))
		}
		fad.DivAssign(c.At(i), weights.At(i))
	})
}

// main is for trying it out, on threads and on sim. Marking does not call it.
func main() {
	const m, n, p = 10, 5, 32
	A := fad.NewView2("A", m, n, fad.Contiguous(p))
	b := fad.NewView1("b", n, fad.Contiguous(p))
	c := fad.NewView1("c", m, fad.Contiguous(p))
	par.Fill(A.Storage(), 1)
	inputs := b.MirrorView()
	for j := range n {
		fad.Assign(inputs.At(j), fad.Variable(float64(j), j))
	}
	fad.DeepCopy(b, inputs)
	Means(A, b, c)
	last := c.MirrorViewAndCopy().At(m - 1)
	fmt.Printf("got the value %.3g and the first partial %.3g, want 2 and 0.2\n", last.Value(), last.Partial(0))
}
