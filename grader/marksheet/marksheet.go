// Package marksheet writes marks for people, spreadsheets, CI systems and Gradescope.
//
// Names, messages and output come from students, so every format keeps them as
// text. A submission without a mark has no score in any format, so that nothing
// can read it as 0.
package marksheet

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"stride/grader"
)

// Status says whether a submission has a mark.
type Status string

// The statuses.
const (
	Marked Status = "marked"
	// Refused is a submission in which no answer could be found, which its student can mend.
	Refused Status = "refused"
	// Incomplete is a grading that could not be finished, through no fault of the student's.
	Incomplete Status = "incomplete"
)

// Row is what became of one student's submission.
type Row struct {
	// Student, ID and Late are as far as the names of the files tell them.
	Student, ID string
	Late        bool
	Status      Status
	// Message says why there is no mark.
	Message string
	grader.Report
}

// Sheet is the rows of one grading.
type Sheet struct {
	Title string
	Rows  []Row
	// Single says that one submission was asked for, and not a class that happens to have one.
	Single bool
}

// Format is a way to write a Sheet.
type Format string

// The formats.
const (
	Text       Format = "text"
	JSON       Format = "json"
	JUnit      Format = "junit"
	CSV        Format = "csv"
	HTML       Format = "html"
	Gradescope Format = "gradescope"
	GitHub     Format = "github"
)

// Formats lists the formats, the default first.
func Formats() []Format { return []Format{Text, JSON, JUnit, CSV, HTML, Gradescope, GitHub} }

// Write writes a sheet, with as much of its hidden checks as its reports have disclosed.
func (f Format) Write(w io.Writer, sheet Sheet) error {
	switch f {
	case Text:
		return writeText(w, sheet)
	case JSON:
		return writeJSON(w, sheet)
	case JUnit:
		return writeJUnit(w, sheet)
	case CSV:
		return writeCSV(w, sheet)
	case HTML:
		return writeHTML(w, sheet)
	case Gradescope:
		return writeGradescope(w, sheet)
	case GitHub:
		return writeGitHub(w, sheet)
	}
	return fmt.Errorf("there is no format %q", f)
}

// Name tells a row from the others, on one line.
func (r Row) Name() string {
	name := r.Student
	switch {
	case name == "":
		name = r.File
	case r.ID != "":
		name += " (" + r.ID + ")"
	}
	return strings.Join(strings.Fields(printable(name)), " ")
}

// Mark is the score out of the maximum, or else the status.
func (r Row) Mark() string {
	if r.Status != Marked {
		return string(r.Status)
	}
	return fmt.Sprintf("%d/%d", r.Score, r.MaxScore)
}

// Problems are the diagnostics, one after another.
func (r Row) Problems() string {
	var lines []string
	for _, diagnostic := range r.Diagnostics {
		lines = append(lines, diagnostic.String())
	}
	return paragraphs(lines...)
}

// Footnote says how to get the same marks again, and what they leave out.
func (r Row) Footnote() string {
	note := fmt.Sprintf("Version %s of %s. To repeat with the same inputs: --seed %d", r.Version, r.Exercise, r.Seed)
	if r.HiddenPoints > 0 {
		note = fmt.Sprintf("%d more points come from checks that did not run here.\n%s", r.HiddenPoints, note)
	}
	return note
}

// explain says why a check did not pass.
func explain(check grader.CheckResult) string {
	if check.Hidden && !check.Passed && check.Feedback == "" {
		return "This check is hidden, so it gives no feedback."
	}
	return paragraphs(check.Feedback, check.Advice)
}

// paragraphs puts each text that is not empty on a line of its own.
func paragraphs(texts ...string) (joined string) {
	for _, text := range texts {
		if text != "" {
			joined += "\n" + strings.TrimSuffix(text, "\n")
		}
	}
	return printable(strings.TrimPrefix(joined, "\n"))
}

// printable keeps a submission's escape codes and direction marks from rewriting what an instructor sees.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Summary counts the rows by outcome.
func (s Sheet) Summary() string {
	counts, full := map[Status]int{}, 0
	for _, row := range s.Rows {
		if counts[row.Status]++; row.Status == Marked && row.FullMarks() {
			full++
		}
	}
	return fmt.Sprintf("%d marked (%d with full marks), %d refused, %d incomplete", counts[Marked], full, counts[Refused], counts[Incomplete])
}

// CheckNames are the names of the checks, which every marked row has in the same order.
func (s Sheet) CheckNames() (names []string) {
	for _, row := range s.Rows {
		for _, check := range row.Checks[min(len(names), len(row.Checks)):] {
			names = append(names, check.Name)
		}
	}
	return names
}

// Reason is the first line of the Message.
func (r Row) Reason() string {
	first, _, _ := strings.Cut(printable(r.Message), "\n")
	return first
}
