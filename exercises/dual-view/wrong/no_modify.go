//go:build ignore

// Does not say that the device has changed.
//
// want 43 "call ModifyDevice"
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	u.SyncDevice()
	field := u.Device()
	par.For("relax", field.Size(), func(i int) {
		field.Set(i, field.At(i)+rate*(target-field.At(i)))
	})
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	u.SyncHost()
	return u.Host().At(i)
}
