package server

import (
	"flag"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"stride/internal/need"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page that the journeys audit in this `folder`")

// audit requires that axe-core finds nothing at all on a page, and that the page fits a phone.
func (b *tab) audit(name string) {
	b.t.Helper()
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	need.NoError(b.t, err) // make installs it
	b.do(chromedp.Evaluate[chromedp.Void](string(axe)))
	for _, look := range []struct {
		scheme string
		width  int64
		rules  object
	}{
		// Only these rules depend on colours and widths.
		{"dark", 380, object{"runOnly": []string{"color-contrast", "link-in-text-block", "scrollable-region-focusable"}}},
		{"light", 1360, object{}},
	} {
		b.setScheme(look.scheme)
		b.do(chromedp.EmulateViewport(look.width, 860))
		b.seeEveryImage()
		const list = `r.violations.map(v => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary).join("\n")`
		if found := b.eval(`axe.run({resultTypes: ["violations"], ...%s}).then(r => `+list+`)`, look.rules); found != "" {
			b.t.Errorf("%s, %s: %s", name, look.scheme, found)
		}
		if b.eval(`document.documentElement.scrollWidth <= innerWidth`) != "true" {
			b.t.Errorf("%s is wider than a window of %d pixels", name, look.width)
		}
		b.picture(name + "-" + look.scheme)
	}
}

// picture saves the window, with the element that the page marks as data-pictured at its top.
func (b *tab) picture(name string) {
	if *screenshots == "" {
		return
	}
	b.eval(`document.fonts.ready.then(() => (document.querySelector("[data-pictured]") ?? document.body).scrollIntoView())`)
	b.eval(`new Promise(done => setTimeout(done, 500))`) // an editor measures its lines only once it is in view
	shot, err := chromedp.Call(b.ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	check(b.t, err)
	check(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), shot.Data, 0o644))
}

// auditAt is audit, with pictures that begin at an element.
func (b *tab) auditAt(name, selector string) {
	b.t.Helper()
	b.eval(`document.querySelector(%s).dataset.pictured = 1`, selector)
	b.audit(name)
	b.eval(`delete document.querySelector("[data-pictured]")?.dataset.pictured`)
}
