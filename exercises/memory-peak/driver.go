//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Roughness(u par.View1[float64], passes int) float64

// Drive takes a shape as the length and the number of passes.
func Drive() {
	exam.Each(func(c exam.Case) {
		u := exam.Random(par.NewView1[float64]("u", c.Shape[0]), -1, 1)

		var roughness float64
		exam.Call(func() { roughness = Roughness(u, c.Shape[1]) })

		exam.Result("the roughness", roughness)
		exam.Unchanged(u)
	})
}
