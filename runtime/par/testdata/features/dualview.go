// DualView's marks and shapes, and named regions.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func check(what string, ok bool) {
	if !ok {
		fmt.Println("WRONG:", what)
	}
}

func chosenLayout() par.Layout {
	if par.StringParam("layout", "right") == "left" {
		return par.LayoutLeft
	}
	return par.LayoutRight
}

type gas struct {
	energy par.DualView[par.View2[float64]]
}

func (g gas) heat(i int) { g.energy.Device().Set(i, 1, g.energy.Device().At(i, 0)+0.5) }

func main() {
	par.PushRegion("dual")
	defer par.PopRegion()
	n := par.IntParam("n", 5)
	d := par.NewDualView(par.NewView2[float64]("energy", n, 2, chosenLayout()))
	check("a new DualView is in sync", !d.NeedSyncHost() && !d.NeedSyncDevice() && d.Host().Layout() == chosenLayout())
	for i := range n {
		d.Host().Set(i, 0, float64(i)*par.FloatParam("step", 2))
	}
	d.ModifyHost()
	d.SyncHost()
	check("a sync of the marked side changes nothing", d.NeedSyncDevice())
	d.SyncDevice()
	par.For("heat", n, gas{d}.heat)

	column := par.DualSubview(d, func(v par.View2[float64]) par.View1[float64] { return v.Subview1(par.All, 1) })
	column.ModifyDevice()
	check("a subview shares the marks", d.NeedSyncHost())
	d.SyncHost()
	fmt.Println(column.Host().At(0), column.Host().At(n-1), column.NeedSyncHost())

	d.Resize(n+1, 3)
	check("Resize marks the device", d.NeedSyncHost())
	d.SyncHost()
	fmt.Println(d.Host().Size(), d.Host().At(n-1, 1), d.Host().At(n, 2))
	d.ModifyDevice()
	d.ClearSyncState()
	check("the marks are cleared", !d.NeedSyncHost())
	d.ModifyHost()
	d.Realloc(2, 2)
	fmt.Println(d.Host().Size(), d.Host().At(1, 1), d.NeedSyncDevice())
}
