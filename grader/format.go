package grader

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"stride/runtime/protocol"
)

// Outcome is what became of one submission: a Report, or else the error that left it without a mark.
type Outcome struct {
	File   string
	Report Report
	Err    error
}

// MarshalJSON gives an unmarked submission no score, so that nothing can read it as 0.
func (o Outcome) MarshalJSON() ([]byte, error) {
	if o.Err != nil {
		return json.Marshal(map[string]string{"file": o.File, "error": o.Err.Error()})
	}
	return json.Marshal(o.Report)
}

// Format is a way to write outcomes.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// Formats lists the formats, the default first.
func Formats() []Format { return []Format{Text, JSON} }

// WriteOne writes the outcome of a lone submission. In JSON it is an object.
func (f Format) WriteOne(w io.Writer, outcome Outcome) error {
	if f == JSON {
		return writeJSON(w, outcome)
	}
	return f.WriteAll(w, []Outcome{outcome})
}

// WriteAll writes the outcomes of a batch. In JSON they are an array.
func (f Format) WriteAll(w io.Writer, outcomes []Outcome) error {
	if f == JSON {
		return writeJSON(w, outcomes)
	}
	texts := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		texts[i] = outcome.text()
	}
	_, err := io.WriteString(w, strings.Map(printable, strings.Join(texts, "\n")))
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printable keeps a submission's escape codes from rewriting the marks on an instructor's terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

func (o Outcome) text() string {
	var text strings.Builder
	// Lines that a submission can word are indented, so that they cannot pose as a mark.
	quote := func(indent, lines string) {
		for line := range strings.Lines(lines) {
			text.WriteString(indent + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	name := strings.ReplaceAll(o.File, "\n", " ")
	if o.Err != nil {
		fmt.Fprintf(&text, "%s: not marked\n", name)
		quote("  ", o.Err.Error())
		return text.String()
	}
	report := o.Report
	for _, diagnostic := range report.Diagnostics {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(diagnostic.String(), "\n\t", "\n"), "\n", "\n\t") + "\n")
	}
	fmt.Fprintf(&text, "%s: %d/%d\n", name, report.Score, report.MaxScore)
	if report.Verdict == protocol.Rejected && report.Score == 0 {
		return text.String() // the diagnostics say it all
	}
	for _, check := range report.Checks {
		status := "FAIL"
		if check.Passed {
			status = "ok"
		}
		fmt.Fprintf(&text, "  %-4s %3d/%-3d %s\n", status, check.Score, check.MaxScore, check.Name)
		quote(strings.Repeat(" ", 15), check.Feedback)
		quote(strings.Repeat(" ", 15), check.Advice)
	}
	if report.Output != "" {
		text.WriteString("  It printed:\n")
		quote("  | ", report.Output)
	}
	if !report.FullMarks() {
		fmt.Fprintf(&text, "  To repeat with the same inputs: --seed %d\n", report.Seed)
	}
	return text.String()
}
