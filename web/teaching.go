package web

import (
	"slices"
	"time"

	"stride/server/spreadsheet"
	"stride/server/store"
	"stride/server/terms"
)

// Live shows how a class has fared within the last Window.
type Live struct {
	Frame
	JoinLink         string
	Window           time.Duration
	StuckAfter       int
	Active, Students int
	Unanswered       int
	Backlog          store.Backlog
	Stuck            []Stuck
	Findings         []store.Finding
	Places           []Crowd
	Tallies          []Tally
}

// Stuck is a student who keeps failing in one place.
type Stuck struct {
	store.Activity
	Where   Link
	Minutes int
}

// Crowd counts the students who last worked on a page.
type Crowd struct {
	Link
	Students int
}

// Tally counts those who have submitted an exercise, and those who have full marks.
type Tally struct {
	Link
	Page          string
	Terms         terms.Terms
	Tried, Solved int
}

// Assignment is a lesson or an exercise with the class's terms for it.
type Assignment struct {
	Link
	Page     string
	Exercise bool
	// Under says that a lesson sets it, and Open that students can see it now.
	Under, Open bool
	Terms       terms.Terms
	Extensions  []store.Extension
}

// Schedule lists every assignment.
type Schedule struct {
	Frame
	Assignments []Assignment
}

// TermsForm changes one.
type TermsForm struct {
	Frame
	Assignment Assignment
	Students   []store.Member
	// Outdated counts attempts that an earlier version of the exercise marked. Regrade is the id of an open preview, or 0.
	Outdated int
	Regrade  int64
}

// Regrade shows what marking again would change.
type Regrade struct {
	Frame
	Preview store.Preview
}

// Changed leaves out the students whose grade would stay as it is.
func (r Regrade) Changed() []store.Shift {
	same := func(a, b *float64) bool { return a == nil && b == nil || a != nil && b != nil && *a == *b }
	return slices.DeleteFunc(slices.Clone(r.Preview.Students), func(s store.Shift) bool {
		return same(s.Before, s.After) && same(s.Before, s.NeverLower) && !s.Unfinished
	})
}

// Student is one student's marks, for staff.
type Student struct {
	Frame
	Member    store.Member
	Exercises []ExerciseLine
	Changes   []store.Change
}

// Review is one student's work on one exercise, for staff.
type Review struct {
	Frame
	Member    store.Member
	Attempts  Attempts
	Extension store.Extension
}

// Log lists the changes that staff have made. Older is the id below which there may be more.
type Log struct {
	Frame
	Changes []store.Change
	Older   int64
}

// FillPreview asks which columns of another system's export to fill.
type FillPreview struct {
	Frame
	File      Carried
	Columns   []FillColumn
	Exercises []Column
	Backlog   store.Backlog
	Matched   int
	// Strangers are rows that match no student, and Missing students who match no row.
	Strangers, Missing []string
}

// FillColumn has the page of the exercise that its heading seems to name, if any.
type FillColumn struct {
	spreadsheet.Column
	Guess string
}
