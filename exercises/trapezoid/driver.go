//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Distance(time, speed par.View1[float64]) float64

func Drive() {
	exam.Each(func(c exam.Case) {
		n := c.Shape[0]
		time := exam.Random(par.NewView1[float64]("time", n), 0, 0.9)
		par.For("in order", n, func(i int) { time.Set(i, time.At(i)+float64(i)) })
		speed := exam.Random(par.NewView1[float64]("speed", n), 1, 30)

		var distance float64
		exam.Call(func() { distance = Distance(time, speed) })

		exam.Result("the distance", distance)
		exam.Unchanged(time)
		exam.Unchanged(speed)
	})
}
