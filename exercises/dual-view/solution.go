//go:build ignore

package main

import "stride/runtime/par"

// Relax moves each element of u towards target, on the device.
func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	u.SyncDevice()
	field := u.Device()
	par.For("relax", field.Size(), func(i int) {
		field.Set(i, field.At(i)+rate*(target-field.At(i)))
	})
	u.ModifyDevice()
}

// Probe returns the newest value of u(i).
func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	u.SyncHost()
	return u.Host().At(i)
}
