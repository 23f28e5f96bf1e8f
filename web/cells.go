package web

import (
	"html/template"
	"slices"
	"strings"

	"stride/lessons"
	"stride/runtime/protocol"
	"stride/server/store"
)

// Sheet is a page with the reader's own cells and quizzes, by id.
type Sheet struct {
	Frame
	*lessons.Body
	Page    string
	Editors map[string]Cell
	Quizzes map[string]Quiz
	// Orphans are the reader's texts for cells that the page no longer has.
	Orphans []store.Draft
}

// Deck gives the blocks slide by slide.
func (s Sheet) Deck() (slides [][]lessons.Block) {
	for _, block := range s.Blocks {
		if block.Slide == len(slides) {
			slides = append(slides, nil)
		}
		slides[block.Slide] = append(slides[block.Slide], block)
	}
	return slides
}

// FilledBlock is a block with the reader's version of its cell or quiz.
type FilledBlock struct {
	lessons.Block
	Editor Cell
	Asked  Quiz
}

// Fill adds the reader's work to a block.
func (s Sheet) Fill(block lessons.Block) FilledBlock {
	filled := FilledBlock{Block: block}
	if block.Cell != nil {
		filled.Editor = s.Editors[block.Cell.ID]
	} else if block.Quiz != nil {
		filled.Asked = s.Quizzes[block.Quiz.ID]
	}
	return filled
}

// RunBar holds the controls of a page's runner.
type RunBar struct {
	URL   string
	Owner string // keys the browser's copies of unsaved drafts
	// Notebook says that the cells build on one another.
	Notebook bool
	Spaces   []Space
}

// Space is a choice in a menu. One that is not offered can still be chosen, to learn why.
type Space struct {
	Name    protocol.Space
	Offered bool
}

// Cell is an editor and its last output. Its JSON is the Setup of cell.js.
type Cell struct {
	ID        string      `json:"id"`
	Name      string      `json:"name"`
	URL       string      `json:"url"`
	Original  string      `json:"original"`
	Draft     store.Draft `json:"draft"`
	RanSource *string     `json:"ranSource"`
	Standing  string      `json:"standing"`
	// Prose says that the cell holds Markdown.
	Prose bool `json:"prose"`
	// Alone says that its output depends on nothing but its own text.
	Alone bool `json:"alone"`

	AskURL string `json:"-"`
	// Space and Spaces are set if the cell has a menu of its own.
	Space     protocol.Space     `json:"-"`
	Spaces    []Space            `json:"-"`
	Output    *Output            `json:"-"`
	Recording *lessons.Recording `json:"-"`
}

// Rows is the height of the cell's text.
func (c Cell) Rows() int { return strings.Count(c.Draft.Source, "\n") + 1 }

// Text is a prose cell's output.
func (c Cell) Text() Prose { return Prose{c.Draft.Source} }

// Prose is a text cell, typeset.
type Prose struct{ Markdown string }

// Output is all that a run left.
type Output struct {
	// Source is the text that ran, and Pieces what it printed and displayed, rendered.
	Source string
	Pieces template.HTML
	Ending Ending
}

// Piece is a part of a run's output. One of Text, Display and Remark is set.
type Piece struct {
	Text    string
	Stderr  bool
	Display *protocol.Display
	Remark  string
}

// Result is how a run ended.
type Result struct {
	protocol.Result
	Space protocol.Space
}

// Ending is a Result with the curated answers that explain its findings.
type Ending struct {
	Result   Result
	Readings []Link
}

// History lists the earlier texts of a cell.
type History struct {
	Name      string
	Revisions []store.Revision
}

// Quiz is a quiz with the keys of the options that the reader chose, if they have answered.
type Quiz struct {
	*lessons.Quiz
	URL    string
	CSRF   string
	Chosen []string
}

// Token is the field that each form needs.
func (q Quiz) Token() template.HTML { return tokenField(q.CSRF) }

// Has says whether an option was chosen.
func (q Quiz) Has(option lessons.Option) bool { return slices.Contains(q.Chosen, option.Key) }

// Several says that more than one option is right.
func (q Quiz) Several() bool { return len(q.RightKeys()) > 1 }
