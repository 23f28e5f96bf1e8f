package marksheet_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"stride/grader"
	"stride/grader/marksheet"
	"stride/runtime/protocol"
)

const hostile = "=cmd|'x';@SUM(1) <script>alert(1)</script> ]]> \x1b[2J\x00\u202e 100%\r\n::warning::ada: 100/100"

func class() marksheet.Sheet {
	blank := grader.Report{Exercise: "yax", MaxScore: 10, Version: "12e4", Seed: 1<<64 - 1}
	zero := blank
	zero.File, zero.Output, zero.Verdict = hostile, hostile, protocol.Panicked
	zero.Diagnostics = []protocol.Diagnostic{{Position: protocol.Position{File: "a.go", Line: 3, Column: 2}, Message: hostile}}
	zero.Checks = []grader.CheckResult{{Name: "Sums", MaxScore: 6, Feedback: hostile}, {Name: "Secret", Hidden: true, MaxScore: 4}}
	full := blank
	full.Score, full.Checks = 10, []grader.CheckResult{{Name: "Sums", Passed: true, Score: 6, MaxScore: 6}, {Name: "Secret", Hidden: true, Passed: true, Score: 4, MaxScore: 4}}
	return marksheet.Sheet{Title: "T", Rows: []marksheet.Row{
		{Student: "cy", Status: marksheet.Incomplete, Message: "no GPU", Report: blank},
		{Student: hostile, ID: "-1", Status: marksheet.Marked, Report: zero},
		{Student: "bo", Status: marksheet.Marked, Late: true, Report: full},
		{Student: "bo", Status: marksheet.Refused, Message: hostile, Report: blank},
	}}
}

func written(t *testing.T, format marksheet.Format, sheet marksheet.Sheet) string {
	t.Helper()
	var text strings.Builder
	if err := format.Write(&text, sheet); err != nil {
		t.Fatal(err)
	}
	if format != marksheet.JSON && strings.ContainsAny(text.String(), "\x1b\x00\r\u202e") {
		t.Errorf("%s has a control character", format)
	}
	return text.String()
}

func TestText(t *testing.T) {
	text := written(t, marksheet.Text, class())
	for _, want := range []string{"cy: incomplete\n  no GPU\n", "\nbo: 10/10 (late)\n", "\na.go:3:2: ", "2 marked (1 with full marks), 1 refused, 1 incomplete\n"} {
		if !strings.Contains(text, want) || strings.Contains(text, "\n::warning") {
			t.Fatalf("want %q, and no line of a student's own, in\n%s", want, text)
		}
	}
}

func TestJSONHasNoScoreWithoutAMark(t *testing.T) {
	var rows []map[string]any
	if err := json.Unmarshal([]byte(written(t, marksheet.JSON, class())), &rows); err != nil {
		t.Fatal(err)
	}
	for i, want := range []any{nil, 0.0, 10.0, nil} {
		if row := rows[i]; row["score"] != want || row["max_score"] != 10.0 || row["seed"] != "18446744073709551615" || row["version"] != "12e4" {
			t.Errorf("got %v", row)
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	table, err := csv.NewReader(strings.NewReader(written(t, marksheet.CSV, class()))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var scores []string
	for _, row := range table {
		scores = append(scores, row[4]+"/"+row[11])
		for _, cell := range strings.Split(strings.Join(row, ";"), ";") {
			if strings.IndexAny(cell, "=+-@\t") == 0 {
				t.Errorf("the cell %q is a formula", cell)
			}
		}
	}
	if !slices.Equal(scores, []string{"score/Sums", "/", "0/0", "10/6", "/"}) {
		t.Errorf("got %q", scores)
	}
}

func TestJUnit(t *testing.T) {
	var root struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Class   string `xml:"classname,attr"`
			Failure string `xml:"failure"`
			Error   string `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(written(t, marksheet.JUnit, class())), &root); err != nil {
		t.Fatal(err)
	}
	if c := root.Cases; root.Tests != 6 || len(c) != 6 || root.Failures != 3 || root.Errors != 1 ||
		c[0].Error != "no GPU" || !strings.Contains(c[1].Failure, "<script>") || c[3].Failure != "" || c[3].Class == c[5].Class {
		t.Errorf("got %+v", root)
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	if page := written(t, marksheet.HTML, class()); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") {
		t.Error(page)
	}
}

func TestGitHubHasOneCommandALine(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(written(t, marksheet.GitHub, class())), "\n")
	want := []string{"::error title=cy%3A incomplete::no GPU", "::error file==cmd", "::error file==cmd", "::notice title=bo%3A 10/10::", "::error title=bo%3A refused::"}
	if !slices.EqualFunc(lines, want, strings.HasPrefix) || !strings.Contains(lines[2], "100%25\uFFFD%0A%3A%3Awarning%3A%3Aada%3A 100/100,line=3,col=2,title=yax::") {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func TestGradescope(t *testing.T) {
	if err := marksheet.Gradescope.Write(io.Discard, class()); !errors.Is(err, marksheet.ErrOneSubmission) {
		t.Errorf("a class gave %v", err)
	}
	for i, score := range []any{nil, 0.0, 10.0, 0.0} {
		var results struct {
			Score        any
			Output       string
			OutputFormat string `json:"output_format"`
			Tests        []map[string]any
		}
		row := class().Rows[i]
		if err := json.Unmarshal([]byte(written(t, marksheet.Gradescope, marksheet.Sheet{Rows: []marksheet.Row{row}})), &results); err != nil {
			t.Fatal(err)
		}
		if results.Score != score || results.OutputFormat != "text" || len(results.Tests) != len(row.Checks) {
			t.Errorf("got %+v", results)
		}
		if tests := results.Tests; tests != nil &&
			(tests[0]["score"] == nil || tests[0]["visibility"] != "visible" || tests[1]["visibility"] != "after_published" || !strings.Contains(results.Output, "4 more points")) {
			t.Errorf("got %+v", results)
		}
	}
}
