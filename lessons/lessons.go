// Package lessons holds the built-in course, and reads lessons from Markdown.
//
// A lesson is a folder. Its lesson.md is prose with runnable cells, its qa.md
// has a heading for each question, and its SVG files are figures. Loading
// renders the prose once; cells are left as source, since each reader has
// their own version of them.
package lessons

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

//go:embed */*.md */*.svg
var builtIn embed.FS

// BuiltIn returns the lessons that come with Stride, a folder each.
func BuiltIn() fs.FS { return builtIn }

// Lesson is one lecture module.
type Lesson struct {
	Slug string // the folder's name
	Header
	Blocks    []Block
	Cells     []*Cell
	Sections  []Section
	Questions []Question
}

// Header is the TOML at the top of lesson.md.
type Header struct {
	Title   string `toml:"title"`
	Summary string `toml:"summary"`
	// Order places the lesson in the course. Lessons of equal order go by slug.
	Order     int      `toml:"order"`
	Exercises []string `toml:"exercises"`
}

// Block is a stretch of prose and the cell that follows it, if one does.
type Block struct {
	Prose template.HTML
	Cell  *Cell
}

// Cell is a piece of Go that the reader can edit and run.
type Cell struct {
	// ID keys the reader's work, so that an author can move cells and add others.
	ID     string
	Number int // counted from 1
	Source string
	// Aside says that no later cell builds on this one.
	Aside bool
	// Fails says that the cell is meant to show an error. It is an aside too.
	Fails bool
}

// Name begins the cell's diagnostics.
func (c *Cell) Name() string { return fmt.Sprintf("cell %d", c.Number) }

// Section is a second-level heading.
type Section struct{ ID, Title string }

// Question is an entry of a lesson's Q&A.
type Question struct {
	Section
	Answer template.HTML
}

// Load reads every folder of course that has a lesson.md. Its errors name the file and the line.
func Load(course fs.FS) ([]*Lesson, error) {
	files, err := fs.Glob(course, "*/lesson.md")
	if err != nil {
		return nil, err
	}
	var all []*Lesson
	for _, file := range files {
		lesson, err := load(course, path.Dir(file))
		if err != nil {
			return nil, err
		}
		all = append(all, lesson)
	}
	slices.SortStableFunc(all, func(a, b *Lesson) int { return cmp.Compare(a.Order, b.Order) })
	return all, nil
}

// isName says whether text can stand in an address as it is.
func isName(text string) bool {
	return regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`).MatchString(text)
}

func load(course fs.FS, slug string) (*Lesson, error) {
	if !isName(slug) {
		return nil, fmt.Errorf("%s: name a lesson's folder with letters, digits, - and _", slug)
	}
	lesson := &Lesson{Slug: slug}
	name := slug + "/lesson.md"
	text, err := readText(course, name)
	if err != nil {
		return nil, err
	}
	if text, err = lesson.readHeader(name, text); err != nil {
		return nil, err
	}
	if err := lesson.readBody(parse(course, name, text)); err != nil {
		return nil, err
	}

	name = slug + "/qa.md"
	text, err = readText(course, name)
	if errors.Is(err, fs.ErrNotExist) {
		return lesson, nil
	} else if err != nil {
		return nil, err
	}
	return lesson, lesson.readQuestions(parse(course, name, text))
}

// readHeader returns text with the header blanked, so that lines keep their numbers.
func (l *Lesson) readHeader(name, text string) (string, error) {
	rest, opened := strings.CutPrefix(text, "+++")
	header, body, closed := strings.Cut(rest, "\n+++")
	if !opened || !closed {
		return "", fmt.Errorf("%s:1:1: begin the lesson with a header between two lines of +++", name)
	}
	err := toml.NewDecoder(strings.NewReader(header)).DisallowUnknownFields().Decode(&l.Header)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := mistake.Position()
		return "", fmt.Errorf("%s:%d:%d: %w (the header's keys are title, summary, order and exercises)", name, line, column, mistake)
	} else if err != nil {
		return "", fmt.Errorf("%s:1:1: %w", name, err)
	}
	if l.Title == "" {
		return "", fmt.Errorf("%s:1:1: the header needs a title", name)
	}
	return strings.Repeat("\n", strings.Count(header, "\n")+1) + body, nil
}
