//go:build ignore

// want 75 "no parallel kernel uses u"
package main

import "stride/runtime/par"

func Relax(u par.DualView[par.View1[float64]], target, rate float64) {
	u.SyncHost()
	for i := range u.Host().Size() {
		u.Host().Set(i, u.Host().At(i)+rate*(target-u.Host().At(i)))
	}
	u.ModifyHost()
}

func Probe(u par.DualView[par.View1[float64]], i int) float64 {
	u.SyncHost()
	return u.Host().At(i)
}
