//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Smooth(signal []float64, steps int)

func Drive() {
	exam.Each(func(c exam.Case) {
		signal := make([]float64, c.Shape[0])
		exam.Random(par.NewUnmanaged1(signal, len(signal)), 0, 1)

		exam.Call(func() { Smooth(signal, c.Shape[1]) })

		exam.ResultView("signal", par.NewUnmanaged1(signal, len(signal)))
	})
}
