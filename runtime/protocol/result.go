package protocol

import (
	"fmt"
	"strings"
)

// Verdict says how a job ended. The zero Verdict is Stride's own failure, never success.
type Verdict string

// The verdicts.
const (
	OK Verdict = "ok"

	// The learner's failures.
	Rejected Verdict = "rejected" // a syntax error, a type error or a refusal
	Panicked Verdict = "panicked"
	Flawed   Verdict = "flawed" // the simulated GPU has findings

	// Limits.
	TimeLimit   Verdict = "time-limit"
	MemoryLimit Verdict = "memory-limit"
	OutputLimit Verdict = "output-limit"
	StackLimit  Verdict = "stack-limit"
	Interrupted Verdict = "interrupted"

	// Internal is Stride's own failure, which never costs a mark.
	Internal Verdict = "internal"
	// Unavailable says that the job's space does not work here, which never costs a mark either.
	Unavailable Verdict = "unavailable"
)

// Blame is one of the three kinds of failure, or none.
type Blame int

// The kinds of failure.
const (
	BlameStride Blame = iota
	BlameLearner
	BlameLimit
	BlameNobody
)

// Blame says whose failure v is.
func (v Verdict) Blame() Blame {
	switch v {
	case OK:
		return BlameNobody
	case Rejected, Panicked, Flawed:
		return BlameLearner
	case TimeLimit, MemoryLimit, OutputLimit, StackLimit, Interrupted:
		return BlameLimit
	default:
		return BlameStride
	}
}

// Result is the outcome of a job, from the runner to the page.
type Result struct {
	Verdict     Verdict      `json:"verdict"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`

	// Notes are advice that is no failure, such as that kernels were interpreted.
	Notes []string `json:"notes,omitempty"`

	// Seconds is the job's wall time in the runner. CompileSeconds is the
	// part of it that was spent waiting for the C compiler.
	Seconds        float64 `json:"seconds"`
	CompileSeconds float64 `json:"compileSeconds,omitempty"`

	Measurements

	// Device is the GPU that ran the kernels, if one did.
	Device *Device `json:"device,omitempty"`
	// Simulation is what the simulated GPU found and counted, if it ran the kernels.
	Simulation *Simulation `json:"simulation,omitempty"`

	// Stale names every cell whose last run used a definition that has since been replaced.
	Stale []string `json:"stale,omitempty"`

	// PutAway says that the job never began, since its idle runner had been ended to make room for others.
	PutAway bool `json:"putAway,omitempty"`

	Answer *Answer `json:"answer,omitempty"`
}

// Position is a place in a File. Lines and columns count from 1, columns in bytes.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Diagnostic is a message about the learner's code. Its Line is 0 if it has no position.
type Diagnostic struct {
	Position
	Message string `json:"message"`
	// Callers are the calls that led there, innermost first.
	Callers []Position `json:"callers,omitempty"`
}

// String gives "file:line:col: message", and a line for each caller.
func (d Diagnostic) String() string {
	var text strings.Builder
	if d.Line > 0 {
		fmt.Fprintf(&text, "%v: ", d.Position)
	}
	text.WriteString(d.Message)
	for _, caller := range d.Callers {
		fmt.Fprintf(&text, "\n\tcalled from %v", caller)
	}
	return text.String()
}
