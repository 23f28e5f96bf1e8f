// Package course joins lessons and exercises into the pages that a server offers, and follows an author's folder.
//
// A Course never changes once it is loaded. Saving a file makes a new one, so a request sees one version throughout.
package course

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"stride/exercises"
	"stride/lessons"
	"stride/runtime/protocol"
	"stride/server/search"
)

// Course is the lessons and exercises that a server offers.
type Course struct {
	*lessons.Course
	// Sheets are the lessons and exercises in the outline's order. Each exercise follows the first lesson that sets it.
	Sheets []*Sheet
	// Answers are the curated entries.
	Answers []*Sheet
	// Documents returns all that can be searched, which the caller must not change.
	Documents func() []search.Document

	byPage map[string]*Sheet
}

// Sheet is a page that can have code on it.
type Sheet struct {
	// Page, such as "lessons/views-and-spaces", is the sheet's address within a class and keys work in the store.
	Page  string
	Title string
	*lessons.Body

	// At most one of these is set.
	Lesson   *lessons.Lesson
	Exercise *exercises.Exercise
	Entry    *lessons.Entry
	// Parent is the lesson that an entry or an exercise belongs to, if any.
	Parent *Sheet
}

// LessonPage is the page of the lesson in a folder.
func LessonPage(slug string) string { return "lessons/" + slug }

// ExercisePage is the page of the exercise in a folder.
func ExercisePage(name string) string { return "exercises/" + url.PathEscape(name) }

// Sheet returns the sheet at a page, or nil.
func (c *Course) Sheet(page string) *Sheet { return c.byPage[page] }

// Cell returns the cell with an id, or nil.
func (s *Sheet) Cell(id string) *lessons.Cell {
	if at := slices.IndexFunc(s.Cells, func(cell *lessons.Cell) bool { return cell.ID == id }); at >= 0 {
		return s.Cells[at]
	}
	return nil
}

// Job runs source as one of the sheet's cells. An exercise's is a whole program.
func (s *Sheet) Job(cell *lessons.Cell, source string, space protocol.Space) protocol.Job {
	job := cell.Job(source, space)
	if s.Exercise != nil {
		job.Kind, job.File.Name = protocol.Program, s.Exercise.Name+".go"
	}
	return job
}

// CellName begins a cell's diagnostics.
func (s *Sheet) CellName(cell *lessons.Cell) string { return s.Job(cell, "", "").File.Name }

// OnTrack says whether a lesson or an exercise is on a track. If the course has no such track, all of them are.
func (c *Course) OnTrack(name string, s *Sheet) bool {
	at := slices.IndexFunc(c.Tracks, func(track lessons.Track) bool { return track.Name == name })
	switch {
	case at < 0:
		return true
	case s.Exercise != nil:
		return slices.Contains(c.Tracks[at].Exercises, s.Exercise.Name)
	}
	return slices.Contains(c.Tracks[at].Lessons, s.Lesson.Slug)
}

// Load reads the folders lessons and exercises of dir, or the built-in course if dir is empty. A folder with
// no lessons overlays the built-in course; one with lessons has only the built-in exercises that it names.
// The error joins every mistake, each with its file and line.
func Load(dir string) (*Course, error) {
	lessonFiles, own, err := lessons.BuiltIn(), false, error(nil)
	var all []*exercises.Exercise
	if dir == "" {
		all, err = exercises.Builtin()
	} else {
		own = exists(dir, "lessons")
		if !own && !exists(dir, "exercises") {
			return nil, fmt.Errorf("%s has neither a folder lessons nor a folder exercises", dir)
		}
		if all, err = exercises.Overlay(os.DirFS(filepath.Join(dir, "exercises"))); own {
			lessonFiles = os.DirFS(filepath.Join(dir, "lessons"))
		}
	}
	if err != nil {
		return nil, within("exercises", err)
	}
	var names []string
	for _, exercise := range all {
		names = append(names, exercise.Name)
	}
	outline, mistakes := lessons.Check(lessonFiles, names)
	if mistakes != nil {
		return nil, within("lessons", errors.Join(mistakes...))
	}
	return assemble(outline, all, func(e *exercises.Exercise) bool { return !own || exists(dir, "exercises", e.Name) }), nil
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return !errors.Is(err, fs.ErrNotExist)
}

// within makes the file that begins each mistake relative to the course.
func within(folder string, err error) error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return fmt.Errorf("%s/%w", folder, err)
	}
	var each []error
	for _, inner := range joined.Unwrap() {
		each = append(each, within(folder, inner))
	}
	return errors.Join(each...)
}

// assemble takes the exercises that a lesson sets, and those of the rest that are wanted.
func assemble(outline *lessons.Course, all []*exercises.Exercise, wanted func(*exercises.Exercise) bool) *Course {
	c := &Course{Course: outline, byPage: map[string]*Sheet{}}
	c.Documents = sync.OnceValue(c.documents)
	add := func(list *[]*Sheet, sheet *Sheet) {
		if c.byPage[sheet.Page] == nil {
			c.byPage[sheet.Page], *list = sheet, append(*list, sheet)
		}
	}
	for _, lesson := range outline.Lessons {
		parent := &Sheet{Page: LessonPage(lesson.Slug), Title: lesson.Title, Body: &lesson.Body, Lesson: lesson}
		add(&c.Sheets, parent)
		for _, entry := range lesson.Entries {
			add(&c.Answers, &Sheet{Page: "answers/" + entry.ID, Title: entry.Title, Body: &entry.Body, Entry: entry, Parent: parent})
		}
		for _, name := range lesson.Exercises {
			add(&c.Sheets, exerciseSheet(all[slices.IndexFunc(all, func(e *exercises.Exercise) bool { return e.Name == name })], parent))
		}
	}
	for _, exercise := range all {
		if wanted(exercise) {
			add(&c.Sheets, exerciseSheet(exercise, nil))
		}
	}
	return c
}

// AnswerCell is the id of an exercise's one cell.
const AnswerCell = "answer"

func exerciseSheet(e *exercises.Exercise, parent *Sheet) *Sheet {
	body := &lessons.Body{Cells: []*lessons.Cell{{ID: AnswerCell, Source: string(e.Starter.Source)}}}
	return &Sheet{Page: ExercisePage(e.Name), Title: e.Title, Body: body, Exercise: e, Parent: parent}
}
