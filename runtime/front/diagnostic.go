package front

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"sync"

	"stride/runtime/protocol"
)

const (
	maxDiagnostics = 5
	maxMessage     = 1000
)

// Rejection is the error for source that is at fault. It has at least one diagnostic.
type Rejection []protocol.Diagnostic

func (r Rejection) Error() string {
	lines := make([]string, len(r))
	for i, diagnostic := range r {
		lines[i] = diagnostic.String()
	}
	return strings.Join(lines, "\n")
}

// err gives the first few diagnostics, or nil.
func (r Rejection) err() error {
	if len(r) == 0 {
		return nil
	}
	return r.first(maxDiagnostics)
}

// first gives up to n diagnostics in order, one a line since the rest tend to follow from it.
func (r Rejection) first(n int) Rejection {
	slices.SortStableFunc(r, func(a, b protocol.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	r = slices.CompactFunc(r, func(a, b protocol.Diagnostic) bool { return a.Line == b.Line })
	return r[:min(len(r), n)]
}

// fileSet is a set of *token.File, which a running program may consult at any time.
type fileSet struct{ files sync.Map }

func (s *fileSet) add(file *token.File) { s.files.Store(file, nil) }

func (s *fileSet) has(file *token.File) bool {
	_, found := s.files.Load(file)
	return found
}

// Position returns the place of pos, and false unless it is in the learner's own text.
func (s *Session) Position(pos token.Pos) (protocol.Position, bool) {
	file := s.fset.File(pos)
	if file == nil || !s.learners.has(file) {
		return protocol.Position{}, false
	}
	// The end of the text is reported at its final newline, where an editor can show it.
	place := file.PositionFor(file.Pos(min(file.Offset(pos), file.Size()-1)), false)
	return protocol.Position{File: place.Filename, Line: place.Line, Column: place.Column}, true
}

func (s *Session) diagnose(pos token.Pos, format string, args ...any) protocol.Diagnostic {
	place, _ := s.Position(pos)
	return protocol.Diagnostic{Position: place, Message: shorten(fmt.Sprintf(format, args...), maxMessage)}
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
