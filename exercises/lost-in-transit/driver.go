//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Upload(values []float64) par.View1[float64]

func Download(v par.View1[float64]) []float64

func Checkpoint(v par.View1[float64]) par.View1[float64]

func Drive() {
	exam.Each(func(c exam.Case) {
		n := c.Shape[0]
		v := exam.Random(par.NewView1[float64]("v", n), 1, 2)
		values := make([]float64, n)
		switch c.Variant {
		case "Upload":
			exam.Random(par.NewUnmanaged1(values, n), 1, 2)
			exam.Call(func() { v = Upload(values) })
			par.For("use", v.Extent(0), func(i int) { v.Set(i, v.At(i)) })
		case "Download":
			exam.Call(func() { values = Download(v) })
			exam.ResultView("the slice", par.NewUnmanaged1(values, len(values)))
		case "Checkpoint":
			var saved par.View1[float64]
			exam.Call(func() { saved = Checkpoint(v) })
			par.For("go on", n, func(i int) { v.Set(i, v.At(i)*v.At(i)+10) })
			par.Fence()
			values = values[:0]
			for i := range saved.Extent(0) {
				values = append(values, saved.At(i))
			}
			exam.ResultView("the checkpoint", par.NewUnmanaged1(values, len(values)))
		}
		exam.ResultView("the View", v)
	})
}
