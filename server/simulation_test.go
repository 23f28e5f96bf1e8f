package server

import "testing"

const simulatedRows = `import "stride/runtime/par"
A, y := par.NewView2[float64]("A", 64, 12, par.LayoutRight), par.NewView1[float64]("y", 64)
par.For("rows", 64, func(j int) {
	sum := 0.0
	for i := range 12 {
		sum += A.At(j, i)
	}
	y.Set(j, sum)
})`

const simulatedRace = `import "stride/runtime/par"
bins := par.NewView1[int]("bins", 4)
par.For("count", 100, func(i int) {
	bins.Set(i%4, bins.At(i%4)+1)
})`

func TestBrowserStepsThroughAddressesAndReplaysARace(t *testing.T) {
	const cell = "go-basics"
	b := administratorsTab(t, startSite(t))
	b.visit(lessonURL)
	choose := func(selector, index string) {
		b.eval(`(menu => { menu.selectedIndex = %s; menu.dispatchEvent(new Event("change", {bubbles: true})) })(document.querySelector(%s))`, index, selector)
	}
	b.eval(`(menu => { menu.value = "sim"; menu.dispatchEvent(new Event("change")) })(document.querySelector("#space"))`)

	b.write(cell, simulatedRows)
	b.press(cell, "run")
	b.see(in(cell, ".tip"), "give the View par.LayoutLeft")
	b.see(in(cell, "access-pattern"), "LayoutRight, as it ran: 32 sectors for 256 bytes, so 25% is used")
	b.see(in(cell, "access-pattern"), "LayoutLeft: 8 sectors for 256 bytes, so 100% is used")
	b.click(in(cell, "access-pattern button:nth-of-type(2)"))
	b.see(in(cell, "access-pattern output"), "Step 2 of 12, line 6: elements (0, 1) … (31, 1)")
	b.auditAt("addresses", in(cell, ".tip"))
	choose(in(cell, "access-pattern select:nth-of-type(2)"), "1")
	for range 7 {
		b.click(in(cell, "access-pattern button:nth-of-type(2)"))
	}
	b.see(in(cell, "access-pattern"), "LayoutRight, as it ran: 1 cache line so far for 64 bytes")
	b.see(in(cell, "access-pattern"), "LayoutLeft: 8 cache lines so far for 64 bytes")

	b.write(cell, simulatedRace)
	b.press(cell, "run")
	b.see(in(cell, ".diagnostic"), "data race")
	b.see(in(cell, "race-replay .verdict"), "In this order it ends as 1. With the left one first, it ends as 2.")
	b.auditAt("race", in(cell, ".failure"))
	b.click(in(cell, "race-replay .controls button:last-child"))
	for _, side := range []string{"last", "last", "first", "first"} {
		b.click(in(cell, "race-replay th:"+side+"-child button"))
	}
	b.see(in(cell, "race-replay .verdict"), "It ends as 2")
}
