package server

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"stride/exercises"
	"stride/lessons"
	"stride/runtime/protocol"
	"stride/server/notebook"
)

// Course is the lessons and exercises that a server offers.
type Course struct {
	lessons   []*lessons.Lesson
	exercises []*exercises.Exercise
	sheets    map[string]*sheet // by page
}

// sheet is what lessons and exercises have in common: a page with code on it.
type sheet struct {
	page  string // such as "lessons/views-and-spaces"; it keys work in the store
	parts []part
	// One of these is set.
	lesson   *lessons.Lesson
	exercise *exercises.Exercise
}

// part is one editor of a sheet.
type part struct {
	id, name, original string
	aside              bool
}

// BuiltInCourse returns the course that comes with Stride.
func BuiltInCourse() (*Course, error) {
	allLessons, err := lessons.Load(lessons.BuiltIn())
	if err != nil {
		return nil, err
	}
	allExercises, err := exercises.Builtin()
	if err != nil {
		return nil, err
	}
	return newCourse(allLessons, allExercises)
}

// LoadCourse reads the folders lessons and exercises of dir.
func LoadCourse(dir string) (*Course, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("reading the course: %w", err)
	}
	allLessons, err := loadFolder(filepath.Join(dir, "lessons"), lessons.Load)
	if err != nil {
		return nil, err
	}
	allExercises, err := loadFolder(filepath.Join(dir, "exercises"), exercises.LoadAll)
	if err != nil {
		return nil, err
	}
	if len(allLessons)+len(allExercises) == 0 {
		return nil, errors.New(dir + " has neither lessons/NAME/lesson.md nor exercises/NAME/exercise.toml")
	}
	return newCourse(allLessons, allExercises)
}

func loadFolder[T any](dir string, load func(fs.FS) ([]T, error)) ([]T, error) {
	all, err := load(os.DirFS(dir))
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", dir, err)
	}
	return all, nil
}

func newCourse(allLessons []*lessons.Lesson, allExercises []*exercises.Exercise) (*Course, error) {
	course := &Course{lessons: allLessons, exercises: allExercises, sheets: map[string]*sheet{}}
	for _, exercise := range allExercises {
		answer := part{id: "answer", name: exercise.Name + ".go", original: string(exercise.Starter.Source)}
		page := exercisePage(exercise.Name)
		course.sheets[page] = &sheet{page: page, parts: []part{answer}, exercise: exercise}
	}
	for _, lesson := range allLessons {
		for _, name := range lesson.Exercises {
			if course.sheets[exercisePage(name)] == nil {
				return nil, fmt.Errorf("%s/lesson.md: the course has no exercise %q", lesson.Slug, name)
			}
		}
		sheet := &sheet{page: lessonPage(lesson), lesson: lesson}
		for _, cell := range lesson.Cells {
			sheet.parts = append(sheet.parts, part{id: cell.ID, name: cell.Name(), original: cell.Source, aside: cell.Aside})
		}
		course.sheets[sheet.page] = sheet
	}
	return course, nil
}

func lessonPage(lesson *lessons.Lesson) string { return "lessons/" + lesson.Slug }

func exercisePage(name string) string { return "exercises/" + url.PathEscape(name) }

// lessonsThatSet returns the lessons that name an exercise.
func (c *Course) lessonsThatSet(exercise *exercises.Exercise) []*lessons.Lesson {
	return slices.DeleteFunc(slices.Clone(c.lessons), func(lesson *lessons.Lesson) bool {
		return !slices.Contains(lesson.Exercises, exercise.Name)
	})
}

func (p part) cell(source string) notebook.Cell {
	return notebook.Cell{ID: p.id, File: protocol.File{Name: p.name, Source: []byte(source)}}
}
