// Package lessons holds the built-in course, and reads lessons from Markdown.
//
// A lesson is a folder. Its lesson.md is prose with runnable cells and quizzes, its qa.md has a heading
// for each question, and its images are figures. A course.toml beside the folders groups lessons into
// modules and tracks. Loading renders the prose once; cells are left as source, since each reader has
// their own version of them. Loading goes on past a mistake, so that an author sees them all.
package lessons

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

//go:embed course.toml */*.md */*.svg
var builtIn embed.FS

// BuiltIn returns the lessons that come with Stride, a folder each.
func BuiltIn() fs.FS { return builtIn }

// Lesson is one page of the course.
type Lesson struct {
	Slug string // the folder's name
	Header
	Body
	Entries []*Entry
}

// Header is the TOML at the top of lesson.md. Aims and Takeaways are Markdown.
type Header struct {
	Title   string `toml:"title"`
	Summary string `toml:"summary"`
	// Order places a lesson that no module names. Lessons of equal order go by slug.
	Order     int      `toml:"order"`
	Minutes   int      `toml:"minutes"`
	Aims      []string `toml:"aims"`
	Takeaways []string `toml:"takeaways"`
	Exercises []string `toml:"exercises"`
}

// Entry is a curated question with its answer, which may have cells of its own.
type Entry struct {
	// ID is unique in the course.
	ID    string
	Title string
	// Findings are the kinds of finding, and the verdicts, that link here.
	Findings []string
	Body
}

// Mistake is something that an author must mend. Lines and columns count from 1.
type Mistake struct {
	File         string
	Line, Column int
	Message      string
}

func (m Mistake) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", m.File, m.Line, m.Column, m.Message)
}

// loader gathers a course and its mistakes.
type loader struct {
	files    fs.FS
	mistakes []error
	// links are checked last, against the targets that were found.
	links   []link
	targets map[string]bool
}

func (l *loader) mistake(file string, line int, format string, args ...any) {
	l.mistakes = append(l.mistakes, Mistake{file, line, 1, fmt.Sprintf(format, args...)})
}

// Check reads a folder of lessons, which may name the given exercises. It returns all
// that it could read, and each mistake as a Mistake whose file is relative to the folder.
func Check(files fs.FS, exercises []string) (*Course, []error) {
	l := &loader{files: files, targets: map[string]bool{}}
	for _, name := range exercises {
		l.targets["exercise:"+name] = true
	}
	names, err := fs.Glob(files, "*/lesson.md")
	if err != nil {
		return &Course{}, []error{err}
	}
	var all []*Lesson
	for _, name := range names {
		all = append(all, l.lesson(path.Dir(name)))
	}
	slices.SortStableFunc(all, func(a, b *Lesson) int { return cmp.Compare(a.Order, b.Order) })
	course := l.course(all)
	l.checkLinks()
	return course, l.mistakes
}

// isName says whether text can stand in an address as it is.
func isName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return text != "" && strings.Trim(text, allowed) == ""
}

func (l *loader) lesson(slug string) *Lesson {
	lesson, name := &Lesson{Slug: slug}, slug+"/lesson.md"
	l.targets["lesson:"+slug] = true
	if !isName(slug) {
		l.mistake(name, 1, "name a lesson's folder with letters, digits, - and _")
	}
	if text, ok := l.read(name); ok {
		d := l.parse(name, l.header(name, text, &lesson.Header))
		lesson.Body = d.body(children(d.root))
		for id := range d.anchors {
			l.targets["lesson:"+slug+"#"+id] = true
		}
	}
	if text, ok := l.read(slug + "/qa.md"); ok {
		lesson.Entries = l.parse(slug+"/qa.md", text).entries()
	}
	return lesson
}

// header returns text with the header blanked, so that lines keep their numbers.
func (l *loader) header(name, text string, into *Header) string {
	rest, opened := strings.CutPrefix(text, "+++")
	header, body, closed := strings.Cut(rest, "\n+++")
	if !opened || !closed {
		l.mistake(name, 1, "begin the lesson with a header between two lines of +++")
		return text
	}
	if l.decode(name, header, into) && into.Title == "" {
		l.mistake(name, 1, "the header needs a title")
	}
	for _, exercise := range into.Exercises {
		l.links = append(l.links, link{name, lineOf(header, exercise), "exercise:" + exercise})
	}
	for _, line := range slices.Concat(into.Aims, into.Takeaways) {
		first, _, _ := strings.Cut(line, `\`)
		d := l.parse(name, strings.Repeat("\n", lineOf(header, first)-1)+line)
		d.render(d.root)
	}
	return strings.Repeat("\n", strings.Count(header, "\n")+1) + body
}

func (l *loader) decode(name, text string, into any) bool {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, key := range unknown.Errors {
			line, _ := key.Position()
			l.mistake(name, line, "unknown key %s", strings.Join(key.Key(), "."))
		}
	} else if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := malformed.Position()
		l.mistakes = append(l.mistakes, Mistake{name, line, column, malformed.Error()})
	} else if err != nil {
		l.mistake(name, 1, "%v", err)
	}
	return err == nil
}

// lineOf finds where TOML holds a string, since its decoder keeps no positions.
func lineOf(text, value string) int {
	at := max(strings.Index(text, `"`+value), strings.Index(text, `'`+value), 0)
	return 1 + strings.Count(text[:at], "\n")
}
