//go:build ignore

// Puts the three steps in a helper.
package main

import (
	"math"

	"stride/runtime/par"
)

type field = par.DualView[par.View1[float64]]

func onDevice(u field, change func(par.View1[float64])) {
	u.SyncDevice()
	defer u.ModifyDevice()
	change(u.Device())
}

func Relax(u field, target, rate float64) {
	onDevice(u, func(v par.View1[float64]) {
		par.For("relax", v.Size(), func(i int) {
			old := v.At(i)
			v.Set(i, math.FMA(rate, target-old, old))
		})
	})
}

func Probe(u field, i int) float64 {
	u.SyncHost()
	return u.Host().Const().At(i)
}
