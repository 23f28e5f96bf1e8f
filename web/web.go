// Package web is the look of Stride: its templates, styles and scripts, and a struct for each page.
//
// Pages are whole when they leave the server. While a cell runs, its output is
// sent as fragments of the same templates, so a result looks the same live and
// after a reload. Everything that a learner's program made is escaped here.
package web

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
	"reflect"
	"strings"

	"stride/grader/plot"
)

//go:embed templates static
var files embed.FS

// BundlePath is the address of CodeMirror, if make bundled it before the build.
const BundlePath = "/static/bundle/codemirror.js"

// View is a page or a fragment. Its template has the name of its type, with a small first letter.
type View any

// Templates renders views. It is safe for concurrent use.
type Templates struct{ set *template.Template }

// Parse reads the embedded templates.
func Parse() (*Templates, error) {
	set, err := template.New("").Funcs(template.FuncMap{
		"json":     toJSON,
		"headline": headline,
		"duration": duration,
		"bytes":    byteSize,
		"grouped":  func(n int64) string { return plot.Number(float64(n)) },
		"plusOne":  func(n int) int { return n + 1 },
	}).Funcs(pageFuncs()).Funcs(figureFuncs()).Funcs(simulationFuncs()).ParseFS(files, "templates/*.html")
	return &Templates{set}, err
}

// Render returns a view's HTML.
func (t *Templates) Render(view View) (string, error) {
	var html strings.Builder
	err := t.Write(&html, view)
	return html.String(), err
}

// Write writes a view's HTML. After an error, part of it may have been written.
func (t *Templates) Write(w io.Writer, view View) error {
	name := reflect.TypeOf(view).Name()
	return t.set.ExecuteTemplate(w, strings.ToLower(name[:1])+name[1:], view)
}

func toJSON(value any) (string, error) {
	encoded, err := json.Marshal(value)
	return string(encoded), err
}

// Asset is a style sheet, a script or an icon.
type Asset struct {
	Content   []byte
	Extension string
	ETag      string
}

// Assets returns the embedded assets by address.
func Assets() (map[string]Asset, error) {
	assets := map[string]Asset{}
	err := fs.WalkDir(files, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := files.ReadFile(name)
		sum := sha256.Sum256(content)
		assets["/"+name] = Asset{content, path.Ext(name), fmt.Sprintf(`"%x"`, sum[:12])}
		return err
	})
	return assets, err
}
