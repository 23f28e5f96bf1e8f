//go:build ignore

// A second sync copies nothing, and the kernel takes its side for itself.
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	u.SyncDevice()
	u.SyncDevice()
	par.For("relax", u.Device().Size(), func(i int) {
		u.Device().Set(i, u.Device().At(i)*(1-rate)+target*rate)
	})
	u.ModifyDevice()
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	u.SyncHost()
	u.SyncHost()
	return u.Host().At(i)
}
