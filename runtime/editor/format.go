package editor

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"

	"stride/runtime/front"
	"stride/runtime/protocol"
)

// formatSource formats as gofmt does. A cell is formatted in runs of statements and of declarations.
func formatSource(file protocol.File, isCell bool) (string, error) {
	if err := front.CheckSyntax(file, isCell); err != nil {
		return "", err
	}
	text := front.Clean(file.Source)
	parts, _ := front.Split(text)
	if !isCell || len(parts) > 0 && parts[0].Kind == front.PackageClause {
		if formatted, err := format.Source(text); err == nil || !isCell {
			return string(formatted), err
		}
	}

	var out strings.Builder
	if len(parts) == 0 {
		return string(bytes.TrimSpace(text)), nil
	}
	begin := 0
	for i, part := range parts {
		end := len(text)
		if i+1 < len(parts) {
			if parts[i+1].Kind == part.Kind {
				continue
			}
			end = boundary(text, part.End, parts[i+1].Begin)
		}
		run := text[begin:end]
		formatted, err := formatRun(run, part.Kind)
		if err != nil {
			return "", err
		}
		if space := run[:len(run)-len(bytes.TrimLeft(run, " \t\r\n"))]; begin > 0 {
			out.WriteString(strings.Repeat("\n", min(2, max(1, bytes.Count(space, []byte("\n"))))))
		}
		out.WriteString(formatted)
		begin = end
	}
	formatted := out.String()
	if last := parts[len(parts)-1]; last.Semicolon && last.Kind == front.Statement {
		// It keeps a last value from being shown, and gofmt has dropped it.
		if parts, _ = front.Split([]byte(formatted)); len(parts) > 0 {
			code := strings.TrimRight(formatted[:parts[len(parts)-1].End], " \t\n")
			formatted = code + ";" + formatted[len(code):]
		}
	}
	if bytes.HasSuffix(file.Source, []byte("\n")) {
		formatted += "\n"
	}
	return formatted, nil
}

// boundary finds where, between two parts, the first one's line ends.
func boundary(text []byte, from, to int) int {
	at := len(bytes.TrimRight(text[:from], " \t\r\n"))
	start := at
	for l := range front.Lexemes(text[start:to]) {
		if bytes.Contains(text[at:start+l.Offset], []byte("\n")) {
			break
		}
		at = min(to, start+l.Offset+len(l.Literal))
	}
	return at
}

func formatRun(run []byte, kind front.PartKind) (string, error) {
	// A first line tells go/format what follows.
	var first string
	switch kind {
	case front.Statement:
		first = "_ = 0\n\n"
	case front.Declaration, front.Import:
		first = "package p\n\n"
	}
	formatted, err := format.Source([]byte(first + string(bytes.TrimSpace(run)) + "\n"))
	if err != nil {
		return "", fmt.Errorf("formatting a cell: %w", err)
	}
	return strings.TrimSpace(strings.Replace(string(formatted), strings.TrimSpace(first), "", 1)), nil
}
