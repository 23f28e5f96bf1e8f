package lessons

import (
	"bytes"
	"html"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"stride/lessons/mathml"
)

var kindFormula = ast.NewNodeKind("Formula")

// formula is TeX between dollar signs.
type formula struct {
	ast.BaseInline
	tex, mathML string
	display     bool
	err         error
}

func (*formula) Kind() ast.NodeKind              { return kindFormula }
func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// maths parses and renders formulas.
type maths struct{}

func (maths) Trigger() []byte { return []byte{'$'} }

// Parse takes $x$ on one line, and $$x$$ on any number. In "$5 or $10", the spaces and digits show that neither is meant.
func (maths) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	f := &formula{display: bytes.HasPrefix(line, []byte("$$"))}
	if f.display {
		var closed bool
		if f.tex, closed = readDisplay(block); !closed {
			return nil
		}
	} else {
		tex, after, closed := bytes.Cut(line[1:], []byte("$"))
		if !closed || len(bytes.TrimSpace(tex)) != len(tex) || len(after) > 0 && util.IsNumeric(after[0]) {
			return nil
		}
		f.tex = string(tex)
		block.Advance(len(tex) + 2)
	}
	f.mathML, f.err = mathml.Convert(f.tex, f.display)
	return f
}

func readDisplay(block text.Reader) (string, bool) {
	var tex []byte
	for block.Advance(2); ; block.AdvanceLine() {
		line, _ := block.PeekLine()
		part, _, closed := bytes.Cut(line, []byte("$$"))
		if tex = append(tex, part...); closed {
			block.Advance(len(part) + 2)
		}
		if closed || line == nil {
			return string(tex), closed
		}
	}
}

func (maths) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindFormula, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
		switch f := node.(*formula); {
		case !entering:
		case f.err != nil:
			_, err = w.WriteString(`<code title="` + html.EscapeString(f.err.Error()) + `">` + html.EscapeString(f.tex) + `</code>`)
		case f.display:
			_, err = w.WriteString(`<span class="formula" tabindex="0">` + f.mathML + `</span>`)
		default:
			_, err = w.WriteString(f.mathML)
		}
		return ast.WalkContinue, err
	})
}
