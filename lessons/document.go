package lessons

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// document is a parsed Markdown file.
type document struct {
	*loader
	name     string
	source   []byte
	markdown goldmark.Markdown
	root     ast.Node
	anchors  map[string]bool
}

// read returns a file as an editor on any system may have saved it. A missing one is no mistake.
func (l *loader) read(name string) (text string, ok bool) {
	data, err := fs.ReadFile(l.files, name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		l.mistake(name, 1, "%v", err)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		l.mistake(name, 1, "the file is not UTF-8; save it as UTF-8")
	default:
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), true
	}
	return "", false
}

func (l *loader) parse(name, source string) *document {
	d := &document{loader: l, name: name, source: []byte(source), anchors: map[string]bool{}}
	d.markdown = newMarkdown(linkDefinitions(), parser.WithAutoHeadingID(), parser.WithHeadingAttribute())
	d.root = d.markdown.Parser().Parse(text.NewReader(d.source))
	return d
}

func (d *document) line(node ast.Node) int {
	for node.Pos() < 0 && node.Parent() != nil {
		node = node.Parent()
	}
	return 1 + bytes.Count(d.source[:max(node.Pos(), 0)], []byte("\n"))
}

func (d *document) mistakeAt(node ast.Node, format string, args ...any) {
	d.mistake(d.name, d.line(node), format, args...)
}

// render turns one node of prose into HTML.
func (d *document) render(node ast.Node) template.HTML {
	if image := figureIn(node); image != nil {
		return d.figure(image)
	}
	for inner := range descendants(node) {
		switch inner := inner.(type) {
		case *ast.FencedCodeBlock:
			if kind, _ := d.fence(inner); kind != "" {
				d.mistakeAt(inner, "a %s block belongs outside any list, quotation or quiz", kind)
			}
		case *ast.Image:
			d.mistakeAt(inner, "give a figure a paragraph of its own")
		case *ast.Link:
			d.noteLink(inner)
		case *ast.Heading:
			d.anchors[attribute(inner, "id")] = true
		case *formula:
			if inner.err != nil {
				d.mistakeAt(inner, "in a formula: %v", inner.err)
			}
		}
	}
	var out strings.Builder
	if err := d.markdown.Renderer().Render(&out, d.source, node); err != nil {
		d.mistakeAt(node, "%v", err)
	}
	if node.Kind().String() == "Table" {
		return template.HTML(`<div class="spread" tabindex="0">` + out.String() + `</div>`)
	}
	return template.HTML(out.String())
}

// sourceOf returns the lines of a top-level node. A figure's file cannot go with them, so its words stand in.
func (d *document) sourceOf(node ast.Node) string {
	if image := figureIn(node); image != nil {
		return "> Figure: " + plainText(image, d.source)
	}
	lineStart := func(node ast.Node) int {
		if node == nil {
			return len(d.source)
		}
		return bytes.LastIndexByte(d.source[:max(node.Pos(), 0)], '\n') + 1
	}
	from := lineStart(node)
	return strings.Trim(string(d.source[from:max(lineStart(node.NextSibling()), from)]), "\n")
}

func attribute(node ast.Node, name string) string {
	if value, set := node.AttributeString(name); set {
		return fmt.Sprintf("%s", value)
	}
	return ""
}

func figureIn(node ast.Node) *ast.Image {
	if image, ok := node.FirstChild().(*ast.Image); ok && node.Kind() == ast.KindParagraph && node.ChildCount() == 1 {
		return image
	}
	return nil
}

// figure puts an image into the page itself, with its title as the caption.
func (d *document) figure(image *ast.Image) template.HTML {
	file, description := string(image.Destination), plainText(image, d.source)
	kind := map[string]string{".svg": "svg+xml", ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}[strings.ToLower(path.Ext(file))]
	data, err := fs.ReadFile(d.files, path.Join(path.Dir(d.name), file))
	switch {
	case kind == "":
		d.mistakeAt(image, "the figure %s is not SVG, PNG or JPEG", file)
	case err != nil:
		d.mistakeAt(image, "reading a figure: %v", err)
	case description == "":
		d.mistakeAt(image, "describe the figure between its square brackets, for those who cannot see it")
	}
	return template.HTML(fmt.Sprintf(`<figure><img src="data:image/%s;base64,%s" alt="%s"><figcaption>%s</figcaption></figure>`+"\n",
		kind, base64.StdEncoding.EncodeToString(data), html.EscapeString(description), html.EscapeString(string(image.Title))))
}

// plainText is what a reader would call a node's words. It leaves out blocks of code.
func plainText(node ast.Node, source []byte) string {
	var plain strings.Builder
	for inner := range descendants(node) {
		switch leaf := inner.(type) {
		case *ast.Text:
			if plain.Write(leaf.Value(source)); leaf.SoftLineBreak() || leaf.HardLineBreak() {
				plain.WriteByte(' ')
			}
		case *ast.String: // the typographer's quotes and dashes, as entities
			plain.WriteString(html.UnescapeString(string(leaf.Value)))
		case *formula:
			plain.WriteString(leaf.tex)
		default:
			if inner.Type() == ast.TypeBlock {
				plain.WriteByte(' ')
			}
		}
	}
	return strings.Join(strings.Fields(plain.String()), " ")
}
