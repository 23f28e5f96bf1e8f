// Package editor answers an editor's questions about a file or a notebook cell:
// its errors, what may be typed at the cursor, what the name there means, and its formatted text.
//
// The source is usually incomplete. For the questions that have a cursor, it is
// first mended until it parses, and go/types then makes what it can of it.
package editor

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"unicode"
	"unicode/utf8"

	"stride/runtime/front"
	"stride/runtime/protocol"
)

// Answer answers a question, with a session's library and none of its cells. The error is a front.Rejection
// if the question is about errors and there are some, or if the source cannot be read or formatted.
func Answer(session *front.Session, file protocol.File, question protocol.Question) (*protocol.Answer, error) {
	analyser := session.NewAnalyser()
	defer analyser.Close()
	switch question.Topic {
	case protocol.Errors:
		analysis, err := analyser.Analyse(file, question.IsCell, question.Earlier)
		if err == nil && len(analysis.Faults) > 0 {
			err = analysis.Faults
		}
		return nil, err
	case protocol.Format:
		formatted, err := formatSource(file, question.IsCell)
		return &protocol.Answer{Formatted: formatted}, err
	case protocol.Complete, protocol.Signature:
		c, err := newCursor(analyser, file, question)
		if err != nil {
			return nil, err
		}
		if question.Topic == protocol.Signature {
			return &protocol.Answer{Signature: c.signature()}, nil
		}
		completions, typed := c.complete()
		return &protocol.Answer{Completions: completions, From: c.given - len(typed)}, nil
	}
	return nil, fmt.Errorf("an editor cannot ask about %q", question.Topic)
}

// cursor is a place in analysed source.
type cursor struct {
	*front.Analysis
	given  int    // the offset in the source as it was sent
	before []byte // the cleaned text up to the cursor
	pos    token.Pos
	// inside is the comment or literal that holds the cursor, or token.ILLEGAL.
	inside token.Token
}

func newCursor(analyser front.Analyser, file protocol.File, question protocol.Question) (*cursor, error) {
	c := &cursor{given: min(max(0, question.Offset), len(file.Source))}
	for c.given > 0 && c.given < len(file.Source) && !utf8.RuneStart(file.Source[c.given]) {
		c.given--
	}
	if len(file.Source) <= protocol.MaxSourceBytes {
		text := front.Clean(file.Source)
		// The dot keeps Clean from taking the head's last line for a whole one.
		head := front.Clean(append(bytes.Clone(file.Source[:c.given]), '.'))
		c.before = text[:min(len(text), len(head)-len(".\n"))]
		file.Source, c.inside = mend(text, len(c.before), question.IsCell)
	}
	var err error
	if c.Analysis, err = analyser.Analyse(file, question.IsCell, question.Earlier); err != nil {
		return nil, err
	}
	c.pos = c.Pos(len(c.before))
	return c, nil
}

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// lastWord is the name, or the beginning of one, with which text ends.
func lastWord(text []byte) string { return string(text[len(bytes.TrimRightFunc(text, isWord)):]) }

// innermost finds the smallest node of type N that touches the cursor and is accepted.
func innermost[N ast.Node](c *cursor, accept func(N) bool) (found N) {
	for _, file := range c.Files {
		for node := range ast.Preorder(file) {
			if n, ok := node.(N); ok && n.Pos() <= c.pos && c.pos <= n.End() && accept(n) {
				found = n
			}
		}
	}
	return found
}
