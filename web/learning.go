package web

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"stride/grader"
	"stride/lessons"
	"stride/lessons/reference"
	"stride/runtime/protocol"
	"stride/server/search"
	"stride/server/store"
	"stride/server/terms"
)

// Outline is a class's table of contents.
type Outline struct {
	Frame
	Summary  string
	Chapters []Chapter
	// Exercises are those that no open lesson sets.
	Exercises []ExerciseLine
}

// Chapter is a module with its open lessons.
type Chapter struct {
	lessons.Module
	Lines []LessonLine
}

// LessonLine is a lesson in the outline, with the reader's progress.
type LessonLine struct {
	Link
	Lesson      *lessons.Lesson
	Done, Steps int
	Unreleased  bool
	Exercises   []ExerciseLine
}

// ExerciseLine is how one student stands in an exercise.
type ExerciseLine struct {
	Link
	Page       string
	Terms      terms.Terms
	Now        time.Time
	Unreleased bool
	// Hidden is the part of MaxScore that is undisclosed, and that Grade leaves out.
	MaxScore, Hidden int
	Grade            terms.Grade
	Used             int
	Override         *float64
	Comment          string
	// Solution says that the reader may see it.
	Solution bool
}

// Known is the most that Grade can be.
func (l ExerciseLine) Known() int { return l.MaxScore - l.Hidden }

// Solved says that the student is known to have every point.
func (l ExerciseLine) Solved() bool {
	score := l.Grade.Score
	if l.Override != nil {
		score = l.Override
	}
	return score != nil && *score >= float64(l.MaxScore)
}

// Lesson is a lesson with the reader's own work.
type Lesson struct {
	Sheet
	Lesson         *lessons.Lesson
	Module         string
	Slides         bool
	AskURL         string
	Exercises      []ExerciseLine
	Answers        []Link
	Previous, Next []Link
}

// Exercise is the page on which an exercise is solved. It holds only what a student may see.
type Exercise struct {
	Sheet
	Statement    string // Markdown, as are the hints
	Hints        []string
	Checks       []Points
	HiddenPoints int
	From         []Link
	Attempts     Attempts
}

// Points is what a visible check is worth.
type Points struct {
	Name   string
	Points int
}

// Attempts are one student's answers to an exercise, newest first.
type Attempts struct {
	ExerciseLine
	List []Attempt
	// Own says that they are the reader's.
	Own bool
}

// Version changes whenever the list would look different.
func (a Attempts) Version() (string, error) {
	a.Now = time.Time{}
	sum := sha256.New()
	err := json.NewEncoder(sum).Encode(a)
	return fmt.Sprintf("%x", sum.Sum(nil)[:8]), err
}

// Attempt is a submission, or a check if it has no Number.
type Attempt struct {
	Number   int
	Received time.Time
	Source   string
	State    store.State
	Ahead    int
	// Absent is a space that marking needs, and that no worker has just now.
	Absent string
	// Failure is why marking failed. It is for staff, since it may quote the solution.
	Failure  string
	Report   *grader.Report
	Readings []Link

	Counts, Closed    bool
	DaysLate, Penalty int
	Regraded          time.Time
	Former            *float64
}

// Solution is an exercise's reference answer.
type Solution struct {
	Frame
	Exercise Link
	Go       string
	TakeHome []protocol.File
}

// Notebooks lists the reader's own.
type Notebooks struct {
	Frame
	Kept, Binned []store.Notebook
}

// Notebook is one of the reader's own.
type Notebook struct {
	Sheet
	Notebook store.Notebook
}

// Reference is the manual of one package.
type Reference struct {
	Frame
	Package reference.Package
	All     []reference.Package
}

// Search is what a query found.
type Search struct {
	Frame
	Query string
	Hits  []search.Hit
}
