package server

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"stride/internal/need"
	"stride/runtime/protocol"
)

func TestBrowserFromLessonToMarks(t *testing.T) {
	withEachEditor(t, func(t *testing.T, b *tab) {
		s := b.site
		s.needCompiler()
		b.click(`a[href="` + lessonURL + `"]`)
		b.do(chromedp.WaitReady(chromedp.CSS("body[data-ready]")))

		// The sweep is run first, edited to be small, and needs cells above it.
		b.write("sweep", strings.NewReplacer("elements", "65536", "Reading a", "Reading my").Replace(s.original("sweep")))
		b.press("sweep", "run")
		seePlot := func() {
			t.Helper()
			b.see(in("sweep", "figcaption"), "Reading my matrix")
			b.see(in("sweep", ".origin"), "Measured on this machine")
			b.see(in("sweep", ".peak"), "in Views")
			b.see(in("sweep", ".chart img"), "")
			b.seeEveryImage()
		}
		seePlot()
		b.see(in("first-view", "table"), "23")
		b.see("#save-state", "Saved")

		b.click(`a[href="` + exerciseURL + `"]`)
		b.do(chromedp.WaitReady(chromedp.CSS("body[data-ready] #attempts")))
		b.press("answer", "run")
		b.see(".printed", "got 0, want 24")
		for _, answer := range []struct{ source, mark, check string }{
			{s.wrongAnswer("forgets_y.go"), "0 / 100", "Square matrices"},
			{s.wrongAnswer("host_loop.go"), "60 / 100", "No loop on the host"},
			{s.solution(), "100 / 100", ""},
		} {
			b.write("answer", answer.source)
			b.click("[data-action=submit]")
			b.see(".attempt[open] .mark", answer.mark)
			if answer.check != "" {
				b.see(".attempt[open] .failed:has(.feedback)", answer.check)
			}
		}
		b.see("#save-state", "Saved")

		s.stop()
		s.start()
		b.visit(exerciseURL)
		b.see("#attempts h2", "Best mark 100 / 100")
		b.see(in("answer", editor), "*update += y.At(j) * row")
		b.click(".attempt[open] .submitted summary")
		b.write("answer", "// scribble")
		b.click(".attempt[open] [data-action=restore]")
		b.see(in("answer", editor), "*update += y.At(j) * row")
		b.visit(lessonURL)
		b.see(in("sweep", editor), "Reading my matrix")
		b.see(in("sweep", ".cell-state"), "before a restart")
		seePlot()
	})
}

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
		b.write(cell, "// typed with no server")
		b.see("#save-state", "Not saved")
		b.do(chromedp.Navigate("about:blank"))
		b.site.start()
		b.visit(lessonURL)
		b.see("#save-state", "Saved")
		contains(t, b.site.get(lessonURL), "// typed with no server</textarea>")
	})
}

func TestBrowserForgetsAnEditThatWasTakenBack(t *testing.T) {
	const cell = "go-basics"
	withEachEditor(t, func(t *testing.T, b *tab) {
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
	})
}

func TestBrowserPagesAreAccessibleAndFitAPhone(t *testing.T) {
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	need.NoError(t, err) // make installs it
	s := startBundledSite(t)
	s.needCompiler()
	s.runOriginal(protocol.Panicked, "bad-index")
	s.run(protocol.OK, lessonURL+"/cells/sweep", strings.ReplaceAll(s.original("sweep"), "elements", "4096"))
	s.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.wrongAnswer("host_loop.go")})
	b := startBrowser(t, s)
	for _, path := range []string{"/", "/missing", lessonURL, exerciseURL} {
		b.do(chromedp.Navigate(s.base + path))
		b.see("body:is([data-ready], :not([data-url]))", "")
		b.do(chromedp.Evaluate[chromedp.Void](string(axe)))
		for scheme, width := range map[string]int64{"light": 1400, "dark": 360} {
			b.setScheme(scheme)
			b.do(chromedp.EmulateViewport(width, 800))
			b.seeEveryImage()
			const violations = `axe.run().then(r => r.violations.map(v => v.id + ": " + v.nodes[0].html).join("\n"))`
			if found := b.eval(violations); found != "" {
				t.Errorf("%s, %s: %s", path, scheme, found)
			}
			if b.eval(`document.documentElement.scrollWidth <= innerWidth`) != "true" {
				t.Errorf("%s is wider than a window of %d pixels", path, width)
			}
		}
	}
}
