//go:build ignore

// Scales, and then shifts.
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	u.SyncDevice()
	v := u.Device()
	par.For("scale", v.Size(), func(i int) { v.Set(i, v.At(i)*(1-rate)) })
	par.For("shift", v.Size(), func(i int) { v.Set(i, v.At(i)+rate*target) })
	u.ModifyDevice()
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	u.SyncHost()
	return u.Host().At(i)
}
