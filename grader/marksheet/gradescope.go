package marksheet

import (
	"errors"
	"io"
	"strconv"
)

type gradescopeResults struct {
	// Score is left out of an incomplete grading. Gradescope then reports that the autograder failed, and records no mark.
	Score            *int             `json:"score,omitempty"`
	Output           string           `json:"output"`
	OutputFormat     string           `json:"output_format"`
	TestOutputFormat string           `json:"test_output_format"`
	TestNameFormat   string           `json:"test_name_format"`
	StdoutVisibility string           `json:"stdout_visibility"`
	Tests            []gradescopeTest `json:"tests,omitempty"`
	ExtraData        map[string]any   `json:"extra_data"`
}

type gradescopeTest struct {
	Name       string `json:"name"`
	Number     string `json:"number"`
	Score      int    `json:"score"`
	MaxScore   int    `json:"max_score"`
	Status     string `json:"status"`
	Output     string `json:"output,omitempty"`
	Visibility string `json:"visibility"`
}

// ErrOneSubmission is the error of writing a class's marks for Gradescope.
var ErrOneSubmission = errors.New("the gradescope format holds one submission; for a folder that is one student's, add --single")

func writeGradescope(w io.Writer, sheet Sheet) error {
	if len(sheet.Rows) != 1 {
		return ErrOneSubmission
	}
	row := sheet.Rows[0]
	results := gradescopeResults{
		OutputFormat: "text", TestOutputFormat: "text", TestNameFormat: "text", StdoutVisibility: "hidden",
		ExtraData: map[string]any{"status": row.Status, "version": row.Version, "seed": strconv.FormatUint(row.Seed, 10)},
	}
	lines, hidden := append([]string{row.Message, row.Problems()}, row.Notes...), 0
	for i, check := range row.Checks {
		test := gradescopeTest{check.Name, strconv.Itoa(i + 1), check.Score, check.MaxScore, "failed", explain(check), "visible"}
		if check.Passed {
			test.Status = "passed"
		}
		if check.Hidden {
			test.Visibility, hidden = "after_published", hidden+check.MaxScore
		}
		results.Tests = append(results.Tests, test)
	}
	if hidden > 0 {
		lines = append(lines, strconv.Itoa(hidden)+" more points come from hidden checks, which you will see when marks are published.")
	}
	if row.Output != "" {
		lines = append(lines, "It printed:", row.Output)
	}
	if row.Status == Incomplete {
		lines = append(lines, "Grading is incomplete, through no fault of the submission. Submit again, or tell the course staff.")
	} else {
		results.Score = &row.Score
	}
	results.Output = paragraphs(append(lines, row.Footnote())...)
	return encodeJSON(w, results)
}
