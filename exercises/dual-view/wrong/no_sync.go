//go:build ignore

// Throws the host's mark away, and with it the host's changes.
//
// want 51 "Sync the device's side"
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	u.ClearSyncState()
	field := u.Device()
	par.For("relax", field.Size(), func(i int) {
		field.Set(i, field.At(i)+rate*(target-field.At(i)))
	})
	u.ModifyDevice()
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	u.SyncHost()
	return u.Host().At(i)
}
