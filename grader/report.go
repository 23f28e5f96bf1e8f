package grader

import (
	"slices"

	"stride/runtime/protocol"
)

// Report is the mark of one submission, and the reasons for it. Show a learner only what [Report.Disclose] returns.
type Report struct {
	Exercise string `json:"exercise"`
	File     string `json:"file"`
	Score    int    `json:"score"`
	MaxScore int    `json:"max_score"`
	// HiddenPoints are those of checks that are no part of this report, or of its MaxScore.
	HiddenPoints int `json:"hidden_points,omitempty"`

	// Verdict, Diagnostics, Findings and Output come from the visible cases alone. OK does not mean that they were right.
	Verdict     protocol.Verdict      `json:"verdict,omitempty"`
	Diagnostics []protocol.Diagnostic `json:"diagnostics,omitempty"`
	// Findings are those of the Diagnostics that the simulated GPU made, with their kinds.
	Findings []protocol.Finding `json:"findings,omitempty"`
	Checks   []CheckResult      `json:"checks,omitempty"`
	Notes    []string           `json:"notes,omitempty"`
	// Output is the start of what the submission printed.
	Output string `json:"output,omitempty"`

	// Grading the same Version of the exercise with the same Seed gives the same report.
	Version string `json:"version"`
	Seed    uint64 `json:"seed,string"`
}

// FullMarks says whether every check in the report passed.
func (r Report) FullMarks() bool { return r.Score == r.MaxScore }

// CheckResult is the outcome of one of the exercise's checks.
type CheckResult struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden,omitempty"`
	// A check that has not passed may still have part of its points.
	Passed   bool `json:"passed"`
	Score    int  `json:"score"`
	MaxScore int  `json:"max_score"`
	// Feedback says what went wrong, and Advice what to try. Both are plain text.
	Feedback string `json:"feedback,omitempty"`
	Advice   string `json:"advice,omitempty"`
	// Withheld is a hidden check's feedback and advice, until they are disclosed.
	Withheld string `json:"withheld,omitempty"`

	// counted says that it was judged on the simulated GPU.
	counted bool
}

// Disclosure is how much of the hidden checks a report shows.
type Disclosure string

// The levels of disclosure.
const (
	// Sealed shows only how many points are hidden. An unknown level does the same.
	Sealed Disclosure = "sealed"
	// Marks shows their names and scores.
	Marks Disclosure = "marks"
	// Everything shows their feedback too, which quotes hidden cases.
	Everything Disclosure = "everything"
)

// Disclose returns a report that holds no more of the hidden checks than a level allows.
func (r Report) Disclose(level Disclosure) Report {
	checks := r.Checks
	r.Checks, r.Notes = nil, slices.Clone(r.Notes)
	for _, check := range checks {
		if level == Everything && check.Withheld != "" {
			check.Feedback = check.Withheld
		}
		if check.Withheld = ""; check.Hidden && level != Marks && level != Everything {
			r.Score, r.MaxScore, r.HiddenPoints = r.Score-check.Score, r.MaxScore-check.MaxScore, r.HiddenPoints+check.MaxScore
			continue
		}
		r.Checks = append(r.Checks, check)
	}
	return r
}
