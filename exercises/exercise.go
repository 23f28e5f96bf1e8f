// Package exercises loads exercises, and holds the built-in ones.
//
// An exercise is a folder:
//
//	exercise.toml   the title, the hints, and the cases and checks that learners see
//	hidden.toml     further cases and checks, which they do not; optional
//	statement.md    what the learner is asked to do
//	starter.go      what the learner begins with
//	solution.go     the reference answer
//	driver.go       draws the inputs of a case, calls an answer and records what it gave
//	right/*.go      other answers, all of which must earn full marks
//	wrong/*.go      known wrong answers, none of which may
//	take-home/*     files that are revealed with the solution, such as the same in Kokkos C++
//
// The Go files begin with "//go:build ignore" so that they can share a folder.
// Learners do not see that line.
//
// A folder that was exported for students has [RecordingName] in place of the
// solution, and nothing else that is secret.
package exercises

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"

	"stride/runtime/protocol"
)

// Exercise is a task and the means to mark it. Only Name, Title, Statement,
// Starter, Hints and the visible checks are for learners' eyes.
type Exercise struct {
	Name      string // of its folder
	Title     string
	Statement string   // Markdown, without the title
	Hints     []string // Markdown, the gentlest first
	Starter   protocol.File

	// Version changes with anything that can change a mark, and with nothing else.
	Version string
	// Native lets answers hold hand-written CUDA or HIP kernels.
	Native    bool
	Tolerance Tolerance
	Groups    []Group
	// Checks has the visible ones first.
	Checks []Check

	Driver   protocol.File
	Solution protocol.File
	// Recording stands in for the Solution of an exported exercise.
	Recording []byte
	Right     []protocol.File
	Wrong     []WrongAnswer
	TakeHome  []protocol.File

	// Folder has the files that it was loaded from.
	Folder fs.FS
}

// WrongAnswer is a known mistake or cheat. Comments in it may say what it deserves, and what its cause is:
//
//	// want 60 "part of the feedback"
//	// cause: The last row is left out.
type WrongAnswer struct {
	protocol.File
	// Score is -1 if it names none.
	Score    int
	Feedback string
	// Cause is told to a learner whose answer gives the same wrong results.
	Cause string
}

// MaxScore is the sum of the checks' points.
func (e *Exercise) MaxScore() int { return Points(e.Checks) }

// HiddenScore is the part of MaxScore that hidden checks give.
func (e *Exercise) HiddenScore() int { return e.MaxScore() - Points(e.VisibleChecks()) }

// VisibleChecks are those that learners may know of.
func (e *Exercise) VisibleChecks() []Check {
	return slices.DeleteFunc(slices.Clone(e.Checks), func(c Check) bool { return c.Hidden })
}

// Points is the most that checks can give.
func Points(checks []Check) (points int) {
	for _, check := range checks {
		points += check.Points
	}
	return points
}

// Functions names what an answer must define: the functions that the driver declares without a body.
func (e *Exercise) Functions() (names []string) {
	// The driver is the author's. If it does not parse, running it says why.
	file, _ := parser.ParseFile(token.NewFileSet(), "", string(e.Driver.Source), parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body == nil {
			names = append(names, function.Name.Name)
		}
	}
	return names
}

func (e *Exercise) version() string {
	checks := slices.Clone(e.Checks)
	for i := range checks {
		checks[i].Advice = ""
	}
	return Digest(e.Native, e.Tolerance, e.Groups, checks, e.Driver.Source, e.Solution.Source, e.Recording)
}

// Digest is a short hash of parts of an exercise.
func Digest(parts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // validation has refused NaN, which alone would not encode
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}
