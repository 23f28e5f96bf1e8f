package server

import (
	"fmt"
	"testing"
)

const sweptCell = `//stride:sweep --size rows=8,4096 --layouts right,left --repeats %s
rows := par.IntParam("rows", 1)
A := par.NewView2[float64]("A", rows, 4)
par.Benchmark("read", par.Cost{Bytes: 8 * rows}, func() {
	par.Reduce("read", rows, func(i int, update *float64) { *update += A.At(i, 0) })
})`

func TestBrowserSweepsComparesAndShowsTools(t *testing.T) {
	const cell = "go-basics"
	const imports = "import \"stride/runtime/par\"\n"
	b := administratorsTab(t, startSite(t))
	b.visit(lessonURL)

	b.write(cell, imports+fmt.Sprintf(sweptCell, "1000"))
	b.press(cell, "run")
	b.see(in(cell, ".live .chart"), "Bandwidth against rows")
	b.see(in(cell, ".live .progress"), "Round 2")
	b.press(cell, "run")
	b.see(in(cell, ".failure"), "what had been measured is kept")

	b.write(cell, imports+fmt.Sprintf(sweptCell, "2"))
	b.press(cell, "run")
	b.click(in(cell, "[data-figure=compare-previous]"))
	b.see(in(cell, ".comparison"), "Of 4 tests")
	b.eval(`document.querySelector(%s).dispatchEvent(new PointerEvent("pointerover", {bubbles: true}))`, in(cell, ".spots circle"))
	b.see(in(cell, ".readout"), "GB/s at 8 rows")
	b.seeEveryImage()
	b.audit("sweep")

	b.offline.Store(true) // so that the refusal below is no fault
	// A test can drive neither the file chooser nor the download.
	b.eval(`HTMLInputElement.prototype.click = function () {
		const chosen = new DataTransfer();
		chosen.items.add(new File(['{"benchmarks": ['], "cut.json"));
		this.files = chosen.files;
		this.dispatchEvent(new Event("change"));
	}`)
	b.click(in(cell, "[data-figure=compare-files]"))
	b.see(in(cell, ".comparison"), "cut.json: truncated")
	b.eval(`HTMLAnchorElement.prototype.click = function () { document.querySelector("h1").append(this.download, " ", this.href.slice(0, 27)); }`)
	b.click(in(cell, "[data-figure=png]"))
	b.see("h1", "bandwidth-against-rows.png data:image/png;base64,iVBOR")

	b.eval(`document.querySelectorAll("#tools input").forEach(box => (box.checked = true))`)
	b.write(cell, imports+`v := par.NewView1[float64]("<i>v", 1000)`+"\npar.For(\"set\", 1000, func(i int) { v.Set(i, 1) })")
	b.press(cell, "run")
	b.see(in(cell, ".chart"), "Memory timeline")
	b.see(in(cell, ".listing table"), "cell 1:3")
	b.see(in(cell, "a[download='trace.json']"), "Trace")
	b.click(in(cell, ".peaks summary"))
	b.see(in(cell, ".peaks table"), "<i>v")
	b.audit("tools")
}
