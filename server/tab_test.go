package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"stride/internal/need"
	"stride/web"
)

// patience bounds one step in the browser, on a machine that is busy with other tests.
const patience = 90 * time.Second

// tab is a page of a real browser.
type tab struct {
	t    *testing.T
	ctx  context.Context
	site *site
	// offline is set while the test provokes failed requests.
	offline *atomic.Bool
}

// withEachEditor runs a test against a server with CodeMirror, and one without.
func withEachEditor(t *testing.T, test func(*testing.T, *tab)) {
	t.Run("CodeMirror", func(t *testing.T) { test(t, administratorsTab(t, startBundledSite(t))) })
	t.Run("plain", func(t *testing.T) {
		s := startSite(t)
		s.stop()
		s.start(func(server *Server) { delete(server.assets, web.BundlePath) })
		test(t, administratorsTab(t, s))
	})
}

func startBundledSite(t *testing.T, changes ...func(*Config)) *site {
	s := startSite(t, changes...)
	if _, bundled := s.server.assets[web.BundlePath]; !bundled {
		need.NoError(t, errors.New("the editor is not bundled; run make"))
	}
	return s
}

// sharedBrowser saves each test a launch. Sites differ in their origins and in their cookies' names, so they do not meet in it.
var sharedBrowser struct {
	ctx context.Context
	end func()
}

// startBrowser returns a tab in which nobody has signed in to a new site.
func startBrowser(t *testing.T, s *site) *tab {
	if sharedBrowser.ctx == nil {
		sharedBrowser.ctx, sharedBrowser.end = launchBrowser(t)
	}
	return (&tab{t: t, ctx: sharedBrowser.ctx, site: s, offline: new(atomic.Bool)}).another()
}

// startSecondBrowser is for a second person at the same site.
func startSecondBrowser(t *testing.T, s *site) *tab {
	ctx, end := launchBrowser(t)
	t.Cleanup(end)
	return (&tab{t: t, ctx: ctx, site: s, offline: new(atomic.Bool)}).another()
}

func launchBrowser(t *testing.T) (_ context.Context, end func()) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need.Program(t, "chromium")), chromedp.WindowSize(1400, 900), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// Chromium would spend much of the tests' time on its own toolbar, and on renderers that no page needs.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,"+
			"SpareRendererForSitePerProcess,BackForwardCache,RenderDocument"))
	for _, flag := range []string{"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic", "no-first-run"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, end := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator) // ends with the allocator
	check(t, chromedp.Do(ctx))
	return ctx, end
}

// administratorsTab is signed in already, which saves loading a page.
func administratorsTab(t *testing.T, s *site) *tab { return startBrowser(t, s).become(s.client) }

// administer signs in by the printed link.
func (b *tab) administer() *tab {
	b.do(chromedp.Navigate(b.site.server.StartURL()))
	return b
}

// become takes over a client's session.
func (b *tab) become(c *client) *tab {
	cookie := c.session()
	_, err := chromedp.Call(b.ctx, network.SetCookie, network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: b.site.base})
	check(b.t, err)
	return b
}

// another opens a tab of the same browser. Whatever a script or the security policy complains of fails the test.
func (b *tab) another() *tab {
	ctx, cancel := chromedp.NewContext(b.ctx)
	check(b.t, chromedp.Do(ctx))
	messages, dialogs := chromedp.Console(ctx), chromedp.Events(ctx, page.JavascriptDialogOpening)
	heard := make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if err == nil && (message.Source != "network" || !b.offline.Load()) && (message.IsException() || message.Type == chromedp.ConsoleError) {
				b.t.Errorf("the console says: %v", message)
			}
		}
	}()
	go func() {
		for _, err := range dialogs {
			if err != nil {
				return
			}
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
	}()
	b.t.Cleanup(func() {
		cancel()
		<-heard
	})
	return &tab{t: b.t, ctx: ctx, site: b.site, offline: b.offline}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

// eval returns the value of a script, whose %s are filled with quoted strings.
func (b *tab) eval(script string, args ...any) string {
	b.t.Helper()
	value, err := b.tryEval(script, args...)
	check(b.t, err)
	return value
}

// tryEval fails if the page is replaced meanwhile.
func (b *tab) tryEval(script string, args ...any) (string, error) {
	for i, arg := range args {
		quoted, _ := json.Marshal(arg)
		args[i] = quoted
	}
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](
		"(async () => String(await ("+fmt.Sprintf(script, args...)+")))()", chromedp.EvalAwaitPromise))
}

// visit loads a page, and waits for its scripts.
func (b *tab) visit(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.site.base + path))
	b.see("body[data-ready]", "")
}

// see waits until an element is there and shows the text.
func (b *tab) see(selector, text string) {
	b.t.Helper()
	const shown = `[...document.querySelectorAll(%s)].filter(e => e.checkVisibility()).map(e => e.matches("input, textarea") ? e.value : e.innerText ?? e.textContent)`
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if seen, _ := b.tryEval(shown+`.some(s => s.includes(%s))`, selector, text); seen == "true" {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatalf("%s never showed %q; it shows %q on %.600s", selector, text, b.eval(shown, selector), b.eval(`document.body.innerText`))
		}
	}
}

// seeEveryImage requires that the browser can draw each picture, in the version that fits the window.
func (b *tab) seeEveryImage() {
	b.t.Helper()
	b.eval(`new Promise(done => requestAnimationFrame(() => setTimeout(done)))`)
	b.eval(`Promise.all([...document.images].map(image => image.decode()))`)
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.see(selector, "")
	b.eval(`document.querySelector(%s).scrollIntoView({block: "center"})`, selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// in is the selector of something inside a cell.
func in(cell, selector string) string { return fmt.Sprintf(`[id="cell.%s"] %s`, cell, selector) }

const editor = ":is(textarea, .cm-content)"

func (b *tab) press(cell, action string) {
	b.t.Helper()
	b.click(in(cell, "[data-action="+action+"]"))
}

// write replaces a cell's text, as pasting would.
func (b *tab) write(cell, text string) {
	b.t.Helper()
	b.eval(`document.querySelector(%s).focus()`, in(cell, editor))
	b.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	check(b.t, err)
}

// fill gives fields their values, in pairs of selector and value.
func (b *tab) fill(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.see(pairs[i], "")
		b.eval(`(e => (e.value = %s, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector(%s))`, pairs[i+1], pairs[i])
	}
}

func (b *tab) choose(selector, name, content string) {
	b.t.Helper()
	b.eval(`(files => (files.items.add(new File([%s], %s)), document.querySelector(%s).files = files.files))(new DataTransfer)`, content, name, selector)
}

// follow clicks something that leads to a new page, and waits for that.
func (b *tab) follow(selector string) {
	b.t.Helper()
	b.eval(`delete document.body.dataset.ready`)
	b.click(selector)
	b.see("body[data-ready]", "")
}

// link follows the link with just this text.
func (b *tab) link(text string) {
	b.t.Helper()
	b.see("a", text)
	b.eval(`[...document.links].find(a => a.checkVisibility() && a.innerText.trim() === %s).dataset.chosen = 1`, text)
	b.follow("a[data-chosen]")
}

func (b *tab) front() {
	_, err := chromedp.Call(b.ctx, page.BringToFront, struct{}{})
	check(b.t, err)
}

func (b *tab) setScheme(scheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	check(b.t, err)
}
