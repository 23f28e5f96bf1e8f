package marksheet

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type junitSuite struct {
	XMLName    xml.Name
	Name       string           `xml:"name,attr"`
	Tests      int              `xml:"tests,attr"`
	Failures   int              `xml:"failures,attr"`
	Errors     int              `xml:"errors,attr"`
	Properties *junitProperties `xml:"properties"`
	Suites     []junitSuite
	Cases      []junitCase `xml:"testcase"`
	Output     string      `xml:"system-out,omitempty"`
}

type junitProperties struct {
	List []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value any    `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

// junitProblem has the whole story in its body, since GitLab shows nothing else.
type junitProblem struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, sheet Sheet) error {
	root := junitSuite{XMLName: xml.Name{Local: "testsuites"}, Name: sheet.Title}
	seen := map[string]int{}
	for _, row := range sheet.Rows {
		// GitLab drops a case whose names it has met before.
		name := row.Name()
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, seen[name])
		}
		suite := row.junit(name)
		root.Tests, root.Failures, root.Errors = root.Tests+suite.Tests, root.Failures+suite.Failures, root.Errors+suite.Errors
		root.Suites = append(root.Suites, suite)
	}
	text, err := xml.MarshalIndent(root, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (r Row) junit(name string) junitSuite {
	suite := junitSuite{XMLName: xml.Name{Local: "testsuite"}, Name: name, Output: printable(r.Output)}
	suite.Properties = &junitProperties{[]junitProperty{{"mark", r.Mark()}, {"version", r.Version}, {"seed", r.Seed}}}
	whole, problem := junitCase{Name: r.Exercise, Class: name}, &junitProblem{string(r.Status), printable(r.Message)}
	switch r.Status {
	case Incomplete:
		whole.Error, suite.Errors = problem, 1
		suite.Cases = []junitCase{whole}
	case Refused:
		whole.Failure, suite.Failures = problem, 1
		suite.Cases = []junitCase{whole}
	}
	for _, check := range r.Checks {
		test := junitCase{Name: check.Name, Class: name, File: printable(r.File)}
		if !check.Passed {
			points := fmt.Sprintf("%d of %d points", check.Score, check.MaxScore)
			test.Failure = &junitProblem{points, paragraphs(points, explain(check), r.Problems(), r.Footnote())}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Tests = len(suite.Cases)
	return suite
}

// writeGitHub writes workflow commands. A step shows only about ten of each kind, so all failed checks make one.
func writeGitHub(w io.Writer, sheet Sheet) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	var commands strings.Builder
	for _, row := range sheet.Rows {
		annotate := func(level, place, title, message string) {
			if row.File != "" {
				place = "file=" + property.Replace(printable(row.File)) + "," + place
			}
			fmt.Fprintf(&commands, "::%s %stitle=%s::%s\n", level, place, property.Replace(title), data.Replace(printable(message)))
		}
		level, lines := "notice", append([]string{row.Message}, row.Notes...)
		if row.Status != Marked || !row.FullMarks() {
			level = "error"
		}
		for _, check := range row.Checks {
			if !check.Passed {
				lines = append(lines, fmt.Sprintf("%s (%d/%d): %s", check.Name, check.Score, check.MaxScore, explain(check)))
			}
		}
		annotate(level, "", row.Name()+": "+row.Mark(), paragraphs(append(lines, row.Footnote())...))
		for _, d := range row.Diagnostics {
			place := ""
			if d.Line > 0 {
				place = fmt.Sprintf("line=%d,col=%d,", d.Line, d.Column)
			}
			annotate("error", place, row.Exercise, d.Message)
		}
	}
	_, err := io.WriteString(w, commands.String())
	return err
}
