package server

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserStopsRestartsAndShowsErrors(t *testing.T) {
	withEachEditor(t, func(t *testing.T, b *tab) {
		b.visit(lessonURL)
		b.write("go-basics", "func kept() int { return 42 }")
		b.write("first-view", endlessLoop)
		b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierShift)))
		b.see(in("first-view", ".printed"), "looping")
		b.see(in("first-view", ".run"), "Stop")
		b.press("first-view", "run")
		b.see(in("first-view", ".failure"), "Stopped")

		b.write("first-view", `"é😀" + kept()`)
		b.press("first-view", "run")
		b.see(in("first-view", ".diagnostic"), "cell 2:1:")
		b.see(in("first-view", ":is(.cm-lintRange-error, [aria-invalid=true])"), "")

		b.write("first-view", "kept() + 1")
		b.press("first-view", "run")
		b.see(in("first-view", ".value"), "43")
		b.write("go-basics", "func kept() int { return 0 }")
		b.press("go-basics", "run")
		b.see(in("first-view", ".cell-state"), "Stale")
		b.click("[data-action=restart]")
		b.see(in("first-view", ".cell-state"), "before a restart")
	})
}

func TestBrowserEditorHelp(t *testing.T) {
	withEachEditor(t, func(t *testing.T, b *tab) {
		b.visit(lessonURL)
		b.write("bad-index", "x:=missing")
		b.see("#assistant .problem", "undefined: missing")
		b.press("bad-index", "format")
		b.see(in("bad-index", editor), "x := missing")

		b.write("bad-index", "/* é😀 */ grid.Ext")
		b.do(chromedp.KeyEvent(" ", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
		if b.eval(`!!document.querySelector(".cm-editor")`) == "true" {
			b.click(".cm-tooltip-autocomplete li")
		}
		b.see(in("bad-index", editor), "/* é😀 */ grid.Extent")
		b.do(chromedp.KeyEvent("("))
		b.see("#assistant", "number of indices")

		inEditor := func() bool { return b.eval(`!!document.activeElement.closest(".code")`) == "true" }
		b.do(chromedp.KeyEvent(kb.Tab))
		stayed := inEditor()
		b.do(chromedp.KeyEvent(kb.Escape), chromedp.KeyEvent(kb.Tab))
		if !stayed || inEditor() {
			t.Errorf("Tab stayed in the editor: %v; Escape and Tab stayed: %v", stayed, inEditor())
		}
	})
}

func TestBrowserLosesNoWork(t *testing.T) {
	const cell = "go-basics"
	withEachEditor(t, func(t *testing.T, b *tab) {
		b.offline.Store(true)
		b.visit(lessonURL)
		other := b.another()
		other.visit(lessonURL)
		other.write(cell, "// from the other tab")
		other.see("#save-state", "Saved")

		b.front()
		b.write(cell, "// from this tab")
		b.see(in(cell, ".conflict"), "// from the other tab")
		b.see("#save-state", "Not saved")
		b.press(cell, "take-theirs")
		b.see(in(cell, editor), "// from the other tab")
		b.press(cell, "undo")
		b.see(in(cell, editor), "// from this tab")

		b.press(cell, "reset")
		b.see(in(cell, editor), "total := 0")
		b.see("#save-state", "Saved")
		b.visit(lessonURL)
		b.press(cell, "undo")
		b.see(in(cell, editor), "// from this tab")
		b.see("#save-state", "Saved")

		b.site.stop()
		other.front()
		other.write(cell, "// typed in a tab that was closed")
		other.do(chromedp.Navigate("about:blank"))
		b.front()
		b.write(cell, "// typed with no server")
		b.see("#save-state", "Not saved")
		b.do(chromedp.Navigate("about:blank"))
		b.site.start()
		b.visit(lessonURL)
		b.see("#save-state", "Saved")
		contains(t, b.site.get(lessonURL), "// typed with no server</textarea>")
		contains(t, b.site.get(firstCellURL+"/history"), "a tab that was closed")
	})
}

func TestBrowserForgetsAnEditThatWasTakenBack(t *testing.T) {
	const cell = "go-basics"
	b := administratorsTab(t, startSite(t))
	b.visit(lessonURL)
	b.write(cell, "// my work")
	b.see("#save-state", "Saved")
	// Without timers, no save can come between the slip and its undoing.
	b.eval(`(setTimeout = () => 0, Array.from({length: 10000}, (_, id) => clearInterval(id)).length)`)
	b.write(cell, "x")
	b.write(cell, "// my work")
	b.see("#save-state", "Saved")
	b.visit(lessonURL)
	if got := b.eval(`(e => e.value ?? e.innerText)(document.querySelector(%s))`, in(cell, editor)); got != "// my work" {
		t.Errorf("after a reload the cell holds %q", got)
	}
}

func TestBrowserOwnsUpToASilentConnection(t *testing.T) {
	b := administratorsTab(t, startSite(t))
	b.visit(exerciseURL)
	b.fill("#space", "sim")
	b.eval(`document.querySelector("#space").dispatchEvent(new Event("change"))`)
	// Requests now get no answer, and the test decides when their time is up.
	b.eval(`(window.clock = new AbortController(), AbortSignal.timeout = () => clock.signal, window.realFetch = fetch,
		window.fetch = (_, {signal}) => new Promise((_, fail) => signal?.aborted ? fail() : signal?.addEventListener("abort", fail)), 0)`)
	b.write("answer", "package main")
	b.click("[data-action=check]")
	b.click("[data-action=submit]")
	b.see(".notice", "This was not submitted")
	b.see("#save-state", "Saving")
	b.eval(`clock.abort()`)
	b.see("#save-state", "Not saved")
	b.eval(`(window.clock = new AbortController(), window.fetch = realFetch, 0)`)
	b.click("[data-action=submit]")
	b.see(".attempt", "Attempt 1")
	b.see("#save-state", "Saved")

	b.visit(lessonURL)
	if space := b.eval(`document.querySelector("#space").value`); space != "threads" {
		t.Errorf("the exercise's choice of space has put a lesson on %s", space)
	}
}
