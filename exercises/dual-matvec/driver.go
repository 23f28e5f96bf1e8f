//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/fad"
)

func Means(A fad.View2, b, c fad.View1)

// Drive takes a shape as m, n and the number of partials.
func Drive() {
	exam.Each(func(test exam.Case) {
		m, n, p := test.Shape[0], test.Shape[1], fad.Contiguous(test.Shape[2])
		A, b, c := fad.NewView2("A", m, n, p), fad.NewView1("b", n, p), fad.NewView1("c", m, p)
		exam.Random(A.Storage(), 0.25, 1)
		exam.Random(b.Storage(), -0.25, 1)
		exam.Junk(c.Storage())

		exam.Call(func() { Means(A, b, c) })

		exam.ResultView("c, with its partials before its value", c.Storage())
	})
}
