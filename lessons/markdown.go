package lessons

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// document is a parsed Markdown file. Raw HTML in it is never passed on.
type document struct {
	course   fs.FS
	name     string
	source   []byte
	markdown goldmark.Markdown
	root     ast.Node
}

func newMarkdown() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(
			// The default alignment is a style attribute, which the pages' security policy forbids.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Typographer,
		),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
	)
}

// Render turns Markdown that has no cells or figures into HTML, in the manner of a lesson's prose.
func Render(markdown string) (template.HTML, error) {
	var out strings.Builder
	err := newMarkdown().Convert([]byte(markdown), &out)
	return template.HTML(out.String()), err
}

// readText reads a file as an editor on any system may have saved it.
func readText(course fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(course, name)
	if err != nil {
		return "", err
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s:1:1: the file is not UTF-8 (UTF-16, perhaps); save it as UTF-8", name)
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"), nil
}

func parse(course fs.FS, name, source string) *document {
	d := &document{course: course, name: name, source: []byte(source), markdown: newMarkdown()}
	d.root = d.markdown.Parser().Parse(text.NewReader(d.source))
	return d
}

func (d *document) errorAt(node ast.Node, format string, args ...any) error {
	line := 1 + bytes.Count(d.source[:max(node.Pos(), 0)], []byte("\n"))
	return fmt.Errorf("%s:%d:1: %s", d.name, line, fmt.Sprintf(format, args...))
}

// render turns one top-level node of prose into HTML.
func (d *document) render(node ast.Node) (template.HTML, error) {
	if image, ok := node.FirstChild().(*ast.Image); ok && node.Kind() == ast.KindParagraph && node.ChildCount() == 1 {
		return d.figure(image)
	}
	err := ast.Walk(node, func(inner ast.Node, _ bool) (ast.WalkStatus, error) {
		if d.cellWords(inner) != nil {
			return ast.WalkStop, d.errorAt(inner, "a cell belongs in lesson.md, outside any list or quotation")
		}
		if inner.Kind() == ast.KindImage {
			return ast.WalkStop, d.errorAt(inner, "give a figure a paragraph of its own")
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = d.markdown.Renderer().Render(&out, d.source, node)
	return template.HTML(out.String()), err
}

// figure puts an image into the page itself, with its title as the caption.
func (d *document) figure(image *ast.Image) (template.HTML, error) {
	file := string(image.Destination)
	kinds := map[string]string{".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
	kind, ok := kinds[strings.ToLower(path.Ext(file))]
	if !ok {
		return "", d.errorAt(image, "the figure %s is not SVG, PNG or JPEG", file)
	}
	data, err := fs.ReadFile(d.course, path.Join(path.Dir(d.name), file))
	if err != nil {
		return "", d.errorAt(image, "reading a figure: %v", err)
	}
	return template.HTML(fmt.Sprintf(
		`<figure><img src="data:%s;base64,%s" alt="%s"><figcaption>%s</figcaption></figure>`+"\n",
		kind, base64.StdEncoding.EncodeToString(data),
		html.EscapeString(d.plainText(image)), html.EscapeString(string(image.Title)))), nil
}

func (d *document) section(node ast.Node) (Section, bool) {
	heading, ok := node.(*ast.Heading)
	if !ok || heading.Level != 2 {
		return Section{}, false
	}
	id, _ := heading.AttributeString("id")
	return Section{ID: fmt.Sprintf("%s", id), Title: d.plainText(heading)}, true
}

func (d *document) plainText(node ast.Node) string {
	switch leaf := node.(type) {
	case *ast.Text:
		if leaf.SoftLineBreak() {
			return string(leaf.Value(d.source)) + " "
		}
		return string(leaf.Value(d.source))
	case *ast.String: // the typographer's quotes and dashes, as entities
		return html.UnescapeString(string(leaf.Value))
	}
	var plain strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		plain.WriteString(d.plainText(child))
	}
	return plain.String()
}
