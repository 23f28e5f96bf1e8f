package grader

import "stride/runtime/protocol"

// Report is the mark of one submission, and the reasons for it.
type Report struct {
	Exercise string `json:"exercise"`
	File     string `json:"file"`
	Score    int    `json:"score"`
	MaxScore int    `json:"max_score"`

	// Verdict and Diagnostics say how the submission's run ended. OK does not mean that it was right.
	Verdict     protocol.Verdict      `json:"verdict"`
	Diagnostics []protocol.Diagnostic `json:"diagnostics,omitempty"`

	Checks []CheckResult `json:"checks"`

	// Output is the start of what the submission printed.
	Output string `json:"output,omitempty"`
	// Seed made the inputs. Grading with it again gives the same report.
	Seed uint64 `json:"seed,string"`
}

// FullMarks says whether every check passed.
func (r Report) FullMarks() bool { return r.Score == r.MaxScore }

// CheckResult is the outcome of one of the exercise's checks.
type CheckResult struct {
	Name     string `json:"name"`
	Passed   bool   `json:"passed"`
	Score    int    `json:"score"`
	MaxScore int    `json:"max_score"`
	// Feedback says what went wrong, and Advice what to try. Both are plain text.
	Feedback string `json:"feedback,omitempty"`
	Advice   string `json:"advice,omitempty"`
}
