package lessons

import (
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

func (l *Lesson) readBody(d *document) error {
	var prose template.HTML
	for node := d.root.FirstChild(); node != nil; node = node.NextSibling() {
		if words := d.cellWords(node); words != nil {
			cell, err := l.readCell(d, node, words)
			if err != nil {
				return err
			}
			l.Cells = append(l.Cells, cell)
			l.Blocks = append(l.Blocks, Block{prose, cell})
			prose = ""
			continue
		}
		if section, ok := d.section(node); ok {
			l.Sections = append(l.Sections, section)
		}
		html, err := d.render(node)
		if err != nil {
			return err
		}
		prose += html
	}
	l.Blocks = append(l.Blocks, Block{Prose: prose})
	return nil
}

// cellWords returns the words after "```go" if node is a cell, and nil if it is anything else.
func (d *document) cellWords(node ast.Node) []string {
	fence, ok := node.(*ast.FencedCodeBlock)
	if !ok || fence.Info == nil {
		return nil
	}
	if words := strings.Fields(string(fence.Info.Value(d.source))); len(words) > 1 && words[0] == "go" {
		return words[1:]
	}
	return nil
}

func (l *Lesson) readCell(d *document, node ast.Node, words []string) (*Cell, error) {
	cell := &Cell{
		Number: len(l.Cells) + 1,
		Source: strings.TrimSuffix(string(node.Lines().Value(d.source)), "\n"),
	}
	for _, word := range words {
		switch id, isID := strings.CutPrefix(word, "cell="); {
		case isID:
			cell.ID = id
		case word == "aside":
			cell.Aside = true
		case word == "fails":
			cell.Aside, cell.Fails = true, true
		default:
			return nil, d.errorAt(node, "%q is not one of cell=ID, aside and fails", word)
		}
	}
	if !isName(cell.ID) {
		return nil, d.errorAt(node, "give the cell an id of letters, digits, - and _, as in cell=first-view")
	}
	if slices.ContainsFunc(l.Cells, func(other *Cell) bool { return other.ID == cell.ID }) {
		return nil, d.errorAt(node, "another cell has the id %q", cell.ID)
	}
	return cell, nil
}

func (l *Lesson) readQuestions(d *document) error {
	for node := d.root.FirstChild(); node != nil; node = node.NextSibling() {
		if section, ok := d.section(node); ok {
			l.Questions = append(l.Questions, Question{Section: section})
			continue
		}
		if len(l.Questions) == 0 {
			return d.errorAt(node, "begin with a question, as a heading that starts with ##")
		}
		html, err := d.render(node)
		if err != nil {
			return err
		}
		l.Questions[len(l.Questions)-1].Answer += html
	}
	return nil
}
