package marksheet

import (
	"cmp"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"html/template"
	"io"
	"strconv"
	"strings"

	"stride/grader"
)

// MarshalJSON gives a row without a mark the score null.
func (r Row) MarshalJSON() ([]byte, error) {
	object := struct {
		Student string `json:"student,omitempty"`
		ID      string `json:"id,omitempty"`
		Late    bool   `json:"late,omitempty"`
		Status  Status `json:"status"`
		Message string `json:"message,omitempty"`
		Score   *int   `json:"score"`
		grader.Report
	}{r.Student, r.ID, r.Late, r.Status, r.Message, nil, r.Report}
	if r.Status == Marked {
		object.Score = &r.Score
	}
	return json.Marshal(object)
}

func writeJSON(w io.Writer, sheet Sheet) error {
	if sheet.Single {
		return encodeJSON(w, sheet.Rows[0])
	}
	return encodeJSON(w, sheet.Rows)
}

func encodeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func writeCSV(w io.Writer, sheet Sheet) error {
	checks := sheet.CheckNames()
	table := [][]string{{"student", "id", "late", "status", "score", "max_score", "file", "message", "exercise", "version", "seed"}}
	for _, name := range checks {
		table[0] = append(table[0], cell(name))
	}
	for _, row := range sheet.Rows {
		score, scores := "", make([]string, len(checks))
		if row.Status == Marked {
			score = strconv.Itoa(row.Score)
		}
		for i, check := range row.Checks {
			scores[i] = strconv.Itoa(check.Score)
		}
		problem, _, _ := strings.Cut(row.Problems(), "\n")
		table = append(table, append([]string{
			cell(cmp.Or(row.Student, row.File)), cell(row.ID), strconv.FormatBool(row.Late), string(row.Status), score, strconv.Itoa(row.MaxScore),
			cell(row.File), cell(paragraphs(append([]string{row.Message, problem}, row.Notes...)...)), cell(row.Exercise),
			// A spreadsheet would round a long number, and read a version such as 12e4 as one.
			"v" + row.Version, "#" + strconv.FormatUint(row.Seed, 10),
		}, scores...))
	}
	return csv.NewWriter(w).WriteAll(table)
}

// cell keeps a spreadsheet from taking text for a formula, even one that splits cells at semicolons.
func cell(text string) string {
	parts := strings.Split(strings.Join(strings.Fields(printable(text)), " "), ";")
	for i, part := range parts {
		if start := strings.TrimLeft(part, ` "`); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

//go:embed marksheet.html
var page string

func writeHTML(w io.Writer, sheet Sheet) error {
	parsed, err := template.New("").Funcs(template.FuncMap{"explain": explain, "printable": printable}).Parse(page)
	if err != nil {
		return err
	}
	return parsed.Execute(w, sheet)
}
