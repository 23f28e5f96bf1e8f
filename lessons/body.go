package lessons

import (
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Body is the text of a lesson or of an answer.
type Body struct {
	File     string // relative to the folder of lessons
	Blocks   []Block
	Cells    []*Cell
	Quizzes  []*Quiz
	Sections []Section
	// Kokkos holds the C++ listings, so that they can be compiled.
	Kokkos []Listing
	// Passages are the words under each heading, for searching.
	Passages []Passage
}

// Block is one paragraph, heading, figure or other piece of Prose, or else a Cell or a Quiz.
type Block struct {
	Prose template.HTML
	Cell  *Cell
	Quiz  *Quiz
	// Kokkos is the same code in C++, to be set beside a cell or a listing.
	Kokkos template.HTML
	// Markdown is the source of the prose and the C++, for a notebook that is made from the lesson.
	Markdown string
	// Slide counts from 0. Heading is that of the section which the slide goes on with, on its first block.
	Slide   int
	Heading string
}

// Section is a heading.
type Section struct{ ID, Title string }

// Passage is the text under one heading.
type Passage struct {
	Section
	Text string
}

// Listing is code that is shown and not run.
type Listing struct {
	Line   int
	Source string
}

// The kinds of fenced block that are more than listings.
const (
	cellFence     = "cell"
	quizFence     = "quiz"
	kokkosFence   = "kokkos"
	recordedFence = "recorded"
)

// fence returns the kind of a special block, and the words after its first. Any other node has no kind.
func (d *document) fence(node ast.Node) (kind string, words []string) {
	fence, ok := node.(*ast.FencedCodeBlock)
	if !ok || fence.Info == nil {
		return "", nil
	}
	switch words = strings.Fields(string(fence.Info.Value(d.source))); {
	case words[0] == "go" && len(words) > 1:
		return cellFence, words[1:]
	case words[0] == "cpp" && slices.Contains(words, kokkosFence):
		return kokkosFence, nil
	case words[0] == quizFence || words[0] == recordedFence:
		return words[0], words[1:]
	}
	return "", nil
}

func (d *document) code(fence ast.Node) string {
	return strings.TrimSuffix(string(fence.Lines().Value(d.source)), "\n")
}

func (d *document) body(nodes []ast.Node) Body {
	b := Body{File: d.name, Passages: []Passage{{}}}
	var slides slicer
	for i, node := range nodes {
		var block Block
		switch kind, words := d.fence(node); {
		case node.Kind() == ast.KindThematicBreak:
			slides.full = true
			continue
		case kind == kokkosFence || kind == recordedFence:
			if i == 0 || nodes[i-1].Kind() != ast.KindFencedCodeBlock || len(b.Blocks) == 0 {
				d.mistakeAt(node, "put a %s block right after the Go that it belongs to", kind)
			} else {
				d.annex(&b, node, kind, words)
			}
			continue
		case kind == cellFence:
			block.Cell = d.cell(&b, node, words)
			b.Cells = append(b.Cells, block.Cell)
		case kind == quizFence:
			block.Quiz = d.quiz(&b, node, words)
			b.Quizzes = append(b.Quizzes, block.Quiz)
		default:
			block.Prose, block.Markdown = d.render(node), d.sourceOf(node)
			b.index(node, plainText(node, d.source))
		}
		slides.place(&block, node, plainText(node, d.source))
		b.Blocks = append(b.Blocks, block)
	}
	return b
}

// annex adds C++ or a recording to the block before it.
func (d *document) annex(b *Body, node ast.Node, kind string, words []string) {
	switch last := &b.Blocks[len(b.Blocks)-1]; {
	case kind == kokkosFence:
		last.Kokkos += listing("cpp", d.code(node))
		last.Markdown = strings.TrimSpace(last.Markdown + "\n\n" + d.sourceOf(node))
		b.Kokkos = append(b.Kokkos, Listing{d.line(node), d.code(node)})
	case last.Cell == nil || len(words) == 0:
		d.mistakeAt(node, "a recording follows a cell and names its hardware, as in ```recorded NVIDIA H100")
	default:
		last.Cell.Recording = &Recording{Hardware: strings.Join(words, " "), Text: d.code(node)}
	}
}

func (b *Body) index(node ast.Node, words string) {
	heading, ok := node.(*ast.Heading)
	if !ok {
		b.Passages[len(b.Passages)-1].Text += words + " "
		return
	}
	section := Section{attribute(heading, "id"), words}
	if b.Passages = append(b.Passages, Passage{Section: section}); heading.Level == 2 {
		b.Sections = append(b.Sections, section)
	}
}

// checkID requires an id that no other cell or quiz of the body has.
func (d *document) checkID(b *Body, node ast.Node, id, example string) {
	switch {
	case !isName(id):
		d.mistakeAt(node, "give it an id of letters, digits, - and _, as in %s", example)
	case slices.ContainsFunc(b.Cells, func(c *Cell) bool { return c.ID == id }), b.Quiz(id) != nil:
		d.mistakeAt(node, "another cell or quiz has the id %q", id)
	}
}

// slideWords is about as much prose as a slide has room for.
const slideWords = 110

// slicer deals blocks onto slides. A slide ends before a heading, after a cell, quiz or figure, at a rule, and when it is full.
type slicer struct {
	slide, words int
	used, full   bool
	heading      string
}

func (s *slicer) place(block *Block, node ast.Node, text string) {
	words, isHeading := len(strings.Fields(text)), node.Kind() == ast.KindHeading
	if s.used && (s.full || isHeading || s.words > 20 && s.words+words > slideWords) {
		s.slide, s.words = s.slide+1, 0
		if !isHeading {
			block.Heading = s.heading
		}
	}
	if isHeading {
		s.heading = text
	}
	block.Slide, s.words, s.used = s.slide, s.words+words, true
	s.full = block.Prose == "" || figureIn(node) != nil
}
