package lessons

import (
	"html/template"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// newMarkdown reads CommonMark with tables and maths. It knows no HTML, so View<double*> is text.
func newMarkdown(options ...parser.Option) goldmark.Markdown {
	without := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(append(options,
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithInlineParsers(util.Prioritized(maths{}, 150)),
			parser.WithASTTransformers(util.Prioritized(linker{}, 100)))...)),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(maths{}, 100), util.Prioritized(listings{}, 100))),
		goldmark.WithExtensions(
			// The default alignment is a style attribute, which the pages' security policy forbids.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Typographer,
		),
	)
}

// linkDefinitions lets a text name an address once and use it many times.
func linkDefinitions() parser.Option {
	return parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...)
}

var (
	forAuthors = sync.OnceValue(func() goldmark.Markdown { return newMarkdown(linkDefinitions()) })
	forAnybody = sync.OnceValue(func() goldmark.Markdown { return newMarkdown() })
)

// Render turns an author's Markdown that has no cells or figures into HTML, in the manner of a lesson's prose.
// An image becomes a link, and a faulty formula stays as it was typed.
func Render(markdown string) (template.HTML, error) { return render(forAuthors(), markdown) }

// RenderNote is Render for what anybody may have written. The parser's time can grow with the square of some
// markup, so a note that is very long, or has more of that than prose ever does, is shown as it was typed.
func RenderNote(markdown string) (template.HTML, error) {
	count := func(mark string) int { return strings.Count(markdown, mark) }
	tame := len(markdown) <= 32<<10 && count("[") <= 300 && count("*")+count("_") <= 1500
	lines := count("\n") + 1
	for line := range strings.Lines(markdown) {
		nesting := len(line) - len(strings.TrimLeft(line, "\t >+*-0123456789.)"))
		tame = tame && (nesting <= 80 || !strings.ContainsAny(line[:nesting], " \t>")) && strings.Count(line, "|")*lines <= 10_000
	}
	if !tame {
		return `<p class="note">This text is too long or too intricate to typeset. Divide it between cells.</p>` + listing("", markdown), nil
	}
	return render(forAnybody(), markdown)
}

func render(converter goldmark.Markdown, markdown string) (template.HTML, error) {
	source := []byte(markdown)
	root := converter.Parser().Parse(text.NewReader(source))
	for _, node := range slices.Collect(descendants(root)) {
		if image, ok := node.(*ast.Image); ok {
			anchor := ast.NewLink()
			anchor.Destination = image.Destination
			anchor.AppendChild(anchor, ast.NewString([]byte("Image: "+plainText(image, source))))
			image.Parent().ReplaceChild(image.Parent(), image, anchor)
		}
	}
	var out strings.Builder
	err := converter.Renderer().Render(&out, source, root)
	return template.HTML(out.String()), err
}

// RenderLine renders one paragraph without its tags, for use inside another element.
func RenderLine(markdown string) (template.HTML, error) {
	rendered, err := Render(markdown)
	return unwrap(rendered), err
}

func unwrap(paragraph template.HTML) template.HTML {
	return template.HTML(strings.TrimSuffix(strings.TrimPrefix(string(paragraph), "<p>"), "</p>\n"))
}

// RenderPost renders a question or a reply. Only code, in backticks or fences, is set apart: a*b*c stays as it was typed.
func RenderPost(post string) (template.HTML, error) {
	converter := goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewCodeBlockParser(), 1),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 2),
				util.Prioritized(parser.NewParagraphParser(), 3)),
			parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1)))),
		goldmark.WithRendererOptions(html.WithHardWraps(), html.WithWriter(verbatim{html.DefaultWriter}),
			renderer.WithNodeRenderers(util.Prioritized(listings{}, 100))))
	var out strings.Builder
	err := converter.Convert([]byte(post), &out)
	return template.HTML(out.String()), err
}

// verbatim leaves backslashes and entities as they were typed.
type verbatim struct{ html.Writer }

func (v verbatim) Write(w util.BufWriter, source []byte) { v.RawWrite(w, source) }

// listings renders blocks of code so that a keyboard can scroll them.
type listings struct{}

func (listings) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	render := func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		language, code := "", string(node.Lines().Value(source))
		if fence, ok := node.(*ast.FencedCodeBlock); ok {
			language = string(fence.Language(source))
		}
		_, err := w.WriteString(string(listing(language, code)))
		return ast.WalkContinue, err
	}
	registry.Register(ast.KindFencedCodeBlock, render)
	registry.Register(ast.KindCodeBlock, render)
}

func listing(language, code string) template.HTML {
	return template.HTML(`<pre tabindex="0"><code class="language-` + template.HTMLEscapeString(language) + `">` +
		template.HTMLEscapeString(code) + "</code></pre>\n")
}

func children(parent ast.Node) (nodes []ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		nodes = append(nodes, node)
	}
	return nodes
}

// descendants yields a node and all below it.
func descendants(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker never fails
			if entering && !yield(node) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}
