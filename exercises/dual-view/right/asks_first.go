//go:build ignore

// Asks before each sync, and marks before the launch.
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	if u.NeedSyncDevice() {
		u.SyncDevice()
	}
	u.ModifyDevice()
	d := u.Device()
	par.For("relax", d.Extent(0), func(i int) { d.Set(i, (1-rate)*d.At(i)+rate*target) })
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	if u.NeedSyncHost() {
		u.SyncHost()
	}
	h := u.Host()
	return h.At(i)
}
