package front

import (
	"bytes"
	"go/token"
)

// PartKind says how a part of a cell is parsed.
type PartKind int

// The kinds of part. A var declaration is a Statement, since it runs in its turn.
const (
	Statement PartKind = iota
	Declaration
	Import
	PackageClause
)

// Part is the bytes of a cell from the first token of a top-level item up to the token or comment after it.
type Part struct {
	Kind       PartKind
	Begin, End int
	// Semicolon says that one is written at the end.
	Semicolon bool
}

// Split divides a cell's text, which need not be valid, into its parts. It
// also gives the offset of the first bracket that closes nothing, or -1.
//
// The clauses of a for, if or switch header come out as separate statements.
// That does no harm, since all statements are parsed together.
func Split(text []byte) (parts []Part, stray int) {
	stray = -1
	var outer []token.Token // the current part's tokens outside brackets, the brackets included
	depth, open := 0, false // open: the last lexeme was the last part's
	for l := range Lexemes(text) {
		implied := l.Kind == token.SEMICOLON && l.Literal == "\n"
		if open && !implied {
			parts[len(parts)-1].End, open = l.Offset, false
		}
		if l.Kind == token.COMMENT {
			continue
		}
		if !implied {
			if outer == nil {
				parts = append(parts, Part{Begin: l.Offset})
			}
			parts[len(parts)-1].End, open = len(text), true
		}
		step := nesting(l.Kind)
		if depth+step < 0 && stray < 0 {
			stray = l.Offset
		}
		atTop := depth == 0
		depth = max(0, depth+step)
		if l.Kind == token.SEMICOLON && atTop {
			parts[len(parts)-1].Semicolon, outer = !implied, nil
		} else if atTop || depth == 0 {
			outer = append(outer, l.Kind)
			parts[len(parts)-1].Kind = kindOf(outer, len(parts) == 1)
		}
	}
	return parts, stray
}

func kindOf(outer []token.Token, first bool) PartKind {
	switch outer[0] {
	case token.PACKAGE:
		if first && len(outer) == 2 && outer[1] == token.IDENT {
			return PackageClause
		}
	case token.IMPORT:
		return Import
	case token.TYPE, token.CONST:
		return Declaration
	case token.FUNC:
		// A literal has no name, and its result type is never followed by a parenthesis.
		named := len(outer) > 1 && outer[1] == token.IDENT
		method := len(outer) > 4 && outer[3] == token.IDENT && outer[4] == token.LPAREN
		if named || method {
			return Declaration
		}
	}
	return Statement
}

// only returns text with spaces in place of the parts that are not of the given kind.
func only(kind PartKind, text []byte, parts []Part) []byte {
	text = bytes.Clone(text)
	for _, part := range parts {
		if part.Kind == PackageClause {
			part.Begin = 0 // with any build constraint
		}
		for i := part.Begin; i < part.End && part.Kind != kind; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return text
}
