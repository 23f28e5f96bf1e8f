//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Pi(pool par.RandomPool, throws int) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		pool, throws := par.NewRandomPool(uint64(exam.Number(1, 1e9)), c.Shape[0]), c.Shape[1]

		var first, second float64
		exam.Call(func() { first = Pi(pool, throws) })
		exam.Result("the first estimate", first)
		exam.Call(func() { second = Pi(pool, throws) })
		exam.Result("the second estimate", second)
	})
}
