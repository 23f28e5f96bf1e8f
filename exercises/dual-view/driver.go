//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Relax(u par.DualView[par.View1[float64]], target, rate float64)

func Probe(u par.DualView[par.View1[float64]], i int) float64

// Drive gives each function a field of its own, so that one's mistake does not cost the other's marks.
func Drive() {
	exam.Each(func(c exam.Case) {
		u, target, rate := handOver(c), exam.Number(1, 2), exam.Number(0.1, 0.9)
		exam.Call(func() { Relax(u, target, rate) })
		takeBack("u after Relax", u)

		v, i := handOver(c), int(exam.Number(0, float64(c.Shape[0])))
		var probed float64
		exam.Call(func() { probed = Probe(v, i) })
		exam.Result("Probe", probed)
		// A side that is marked for nothing makes the next user copy it.
		exam.Call(v.SyncDevice)
		takeBack("u after Probe", v)
	})
}

func handOver(c exam.Case) par.DualView[par.View1[float64]] {
	u := par.NewDualView(exam.Random(par.NewView1[float64]("u", c.Shape[0]), -1, 1))
	switch c.Variant {
	case "host newer":
		exam.Random(u.Host(), -1, 1)
		u.ModifyHost()
	case "device newer":
		exam.Random(u.Device(), -1, 1)
		u.ModifyDevice()
	}
	return u
}

func takeBack(name string, u par.DualView[par.View1[float64]]) {
	u.SyncHost()
	exam.ResultView(name, u.Host())
}
