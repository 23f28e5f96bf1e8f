//go:build ignore

// Marks the host after only reading it.
//
// want 85 "copies between host and device"
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	u.SyncDevice()
	field := u.Device()
	par.For("relax", field.Size(), func(i int) {
		field.Set(i, field.At(i)+rate*(target-field.At(i)))
	})
	u.ModifyDevice()
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	u.SyncHost()
	u.ModifyHost()
	return u.Host().At(i)
}
