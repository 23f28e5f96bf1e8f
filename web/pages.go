package web

import (
	"strings"
	"time"

	"stride/exercises"
	"stride/grader"
	"stride/lessons"
	"stride/runtime/protocol"
)

// Frame is what every page has around its content.
type Frame struct {
	Title    string
	SignedIn bool

	// The rest is for pages with cells.
	URL       string
	BundleURL string // empty if CodeMirror is not bundled
	Nonce     string // lets CodeMirror add its style sheet
	Owner     string // keys the browser's copies of unsaved drafts
	// Notebook says that the cells build on one another.
	Notebook bool
}

// Message is a page that says why there is nothing else to show.
type Message struct {
	Frame
	Text string
}

// Home is the course's table of contents.
type Home struct {
	Frame
	Lessons []LessonEntry
	// Exercises are those that no lesson names.
	Exercises []ExerciseEntry
}

// LessonEntry is a lesson in a list.
type LessonEntry struct {
	*lessons.Lesson
	URL       string
	Exercises []ExerciseEntry
}

// ExerciseEntry is an exercise in a list, with the reader's best mark if they have one.
type ExerciseEntry struct {
	Title, URL string
	MaxScore   int
	Best       *grader.Report
}

// Lesson is a lesson with the reader's own cells.
type Lesson struct {
	Frame
	LessonEntry LessonEntry
	Cells       map[string]Cell
}

// Exercise is the page on which an exercise is solved.
type Exercise struct {
	Frame
	Statement string // Markdown, as are the hints
	Hints     []string
	Lessons   []LessonEntry // those that set it
	Answer    Cell
	Attempts  Attempts
}

// NewExercise takes from an exercise only what a learner may see.
func NewExercise(frame Frame, exercise *exercises.Exercise) Exercise {
	return Exercise{Frame: frame, Statement: exercise.Statement, Hints: exercise.Hints}
}

// Cell is an editor and its last output. Its JSON is the Setup of cell.js.
type Cell struct {
	ID        string  `json:"id"`
	Name      string  `json:"name"`
	URL       string  `json:"url"`
	Original  string  `json:"original"`
	Draft     Draft   `json:"draft"`
	RanSource *string `json:"ranSource"`
	Standing  string  `json:"standing"`

	Pieces []Piece `json:"-"`
	Result *Result `json:"-"`
}

// Rows is the height of the cell's text.
func (c Cell) Rows() int { return strings.Count(c.Draft.Source, "\n") + 1 }

// Draft is a cell's text as the server has it.
type Draft struct {
	Source   string `json:"source"`
	SetAside string `json:"setAside"`
	Version  int64  `json:"version"`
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

// Attempts are a reader's submissions to one exercise, newest first.
type Attempts struct {
	List []Attempt
	Best *grader.Report
}

// Attempt is one submission. If it has no Report and is not being marked, marking failed.
type Attempt struct {
	Number   int
	Received time.Time
	Source   string
	Marking  bool
	Report   *grader.Report
}

func (Message) templateName() string  { return "message.html" }
func (Home) templateName() string     { return "home.html" }
func (Lesson) templateName() string   { return "lesson.html" }
func (Exercise) templateName() string { return "exercise.html" }
func (Attempts) templateName() string { return "attempts" }
func (Piece) templateName() string    { return "piece" }
func (Result) templateName() string   { return "result" }
