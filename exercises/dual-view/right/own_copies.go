//go:build ignore

// Does what a sync does, by hand.
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	d := u.Device()
	if u.NeedSyncDevice() {
		par.DeepCopy(d, u.Host())
		u.ClearSyncState()
	}
	par.For("relax", par.Range(0, d.Size()), func(i int) { d.Set(i, target-(target-d.At(i))*(1-rate)) })
	par.Fence()
	u.ModifyDevice()
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	if u.NeedSyncHost() {
		par.DeepCopy(u.Host(), u.Device())
		u.ClearSyncState()
	}
	return u.Host().At(i)
}
