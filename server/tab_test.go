package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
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
}

// withEachEditor runs a test against a server with CodeMirror, and one without.
func withEachEditor(t *testing.T, test func(*testing.T, *tab)) {
	t.Run("CodeMirror", func(t *testing.T) { test(t, startBrowser(t, startBundledSite(t))) })
	t.Run("plain", func(t *testing.T) {
		s := startSite(t)
		s.stop()
		s.start(func(server *Server) { delete(server.assets, web.BundlePath) })
		test(t, startBrowser(t, s))
	})
}

func startBundledSite(t *testing.T) *site {
	s := startSite(t)
	if _, bundled := s.server.assets[web.BundlePath]; !bundled {
		need.NoError(t, errors.New("the editor is not bundled; run make"))
	}
	return s
}

// startBrowser returns a tab that has signed in.
func startBrowser(t *testing.T, s *site) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need.Program(t, "chromium")), chromedp.WindowSize(1400, 900), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, flag := range []string{"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic", "no-first-run"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancel)
	first := (&tab{t: t, ctx: ctx, site: s}).another()
	first.do(chromedp.Navigate(s.server.SignInURL()))
	return first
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
			// Tests provoke failed requests on purpose.
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == chromedp.ConsoleError) {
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
	return &tab{t: b.t, ctx: ctx, site: b.site}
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
	for i, arg := range args {
		quoted, _ := json.Marshal(arg)
		args[i] = quoted
	}
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string](
		"(async () => String(await ("+fmt.Sprintf(script, args...)+")))()", chromedp.EvalAwaitPromise))
	check(b.t, err)
	return value
}

// visit loads a page with cells.
func (b *tab) visit(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.site.base + path))
	b.see("body[data-ready]", "")
}

// see waits until an element is there and shows the text.
func (b *tab) see(selector, text string) {
	b.t.Helper()
	const shown = `[...document.querySelectorAll(%s)].filter(e => e.checkVisibility()).map(e => e.value || e.innerText)`
	for deadline := time.Now().Add(patience); b.eval(shown+`.some(s => s.includes(%s))`, selector, text) != "true"; {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s never showed %q; it shows %q", selector, text, b.eval(shown, selector))
		}
		time.Sleep(20 * time.Millisecond)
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

func (b *tab) front() {
	_, err := chromedp.Call(b.ctx, page.BringToFront, struct{}{})
	check(b.t, err)
}

func (b *tab) setScheme(scheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	check(b.t, err)
}
