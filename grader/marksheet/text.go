package marksheet

import (
	"fmt"
	"io"
	"strings"

	"stride/runtime/protocol"
)

func writeText(w io.Writer, sheet Sheet) error {
	var texts []string
	for _, row := range sheet.Rows {
		texts = append(texts, row.text())
	}
	if !sheet.Single {
		texts = append(texts, sheet.Summary()+"\n")
	}
	_, err := io.WriteString(w, strings.Join(texts, "\n"))
	return err
}

func (r Row) text() string {
	var text strings.Builder
	// Lines that a submission can word are indented, so that they cannot pose as a mark.
	quote := func(indent, lines string) {
		for line := range strings.Lines(printable(lines)) {
			text.WriteString(indent + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	late := map[bool]string{true: " (late)"}[r.Late]
	fmt.Fprintf(&text, "%s: %s%s\n", r.Name(), r.Mark(), late)
	quote("  ", paragraphs(append([]string{r.Message}, r.Notes...)...))
	if r.Status != Marked {
		return text.String()
	}
	for _, diagnostic := range r.Diagnostics {
		first, rest, _ := strings.Cut(diagnostic.String(), "\n")
		if diagnostic.Line > 0 {
			quote("", first) // where an editor looks for a position
		} else {
			quote("  ", first)
		}
		quote("\t", strings.ReplaceAll(strings.TrimPrefix(rest, "\t"), "\n\t", "\n"))
	}
	if r.Verdict != protocol.Rejected || r.Score > 0 { // otherwise the diagnostics say it all
		for _, check := range r.Checks {
			status, hidden := "FAIL", map[bool]string{true: " (hidden)"}[check.Hidden]
			if check.Passed {
				status = "ok"
			} else if check.Score > 0 {
				status = "PART"
			}
			fmt.Fprintf(&text, "  %-4s %3d/%-3d %s%s\n", status, check.Score, check.MaxScore, check.Name, hidden)
			quote(strings.Repeat(" ", 15), paragraphs(check.Feedback, check.Advice))
		}
	}
	if r.Output != "" {
		text.WriteString("  It printed:\n")
		quote("  | ", r.Output)
	}
	quote("  ", r.Footnote())
	return text.String()
}
