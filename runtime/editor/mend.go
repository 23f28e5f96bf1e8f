package editor

import (
	"bytes"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"stride/runtime/front"
	"stride/runtime/protocol"
)

// mend changes text after the cursor, as little as it can, so that it parses
// and so that a name has begun after any dot. It also says what kind of comment
// or literal holds the cursor.
func mend(text []byte, cursor int, isCell bool) (mended []byte, inside token.Token) {
	head, tail := text[:cursor], text[cursor:]
	var closers []byte // of the brackets that are open at the cursor, innermost first
	var last front.Lexeme
	for l := range front.Lexemes(head) {
		switch l.Kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			closers = append(closers, ")]}"[strings.Index("([{", l.Kind.String())])
		case token.RPAREN, token.RBRACK, token.RBRACE:
			closers = closers[:max(0, len(closers)-1)]
		}
		if l.Literal != "\n" {
			last = l
		}
	}
	slices.Reverse(closers)

	var filler string
	if end, open := unfinished(last); open && last.Offset+len(last.Literal) >= cursor {
		inside, filler = last.Kind, end
	} else if lastWord(head) == "" && (last.Kind.Precedence() > 0 || slices.Contains(wantsOperand(), last.Kind)) {
		filler = "_"
	}
	parses := func(text []byte) bool { return front.CheckSyntax(protocol.File{Source: text}, isCell) == nil }
	// A dot at the end of a line parses, but it would take its name from the next line.
	if (last.Kind != token.PERIOD || bytes.IndexFunc(tail, isWord) == 0) && parses(text) {
		return text, inside
	}

	// What follows the cursor is kept whole, or from the next line, or from the next declaration.
	_, nextLines, _ := bytes.Cut(tail, []byte("\n"))
	var nextDeclarations []byte
	if at := regexp.MustCompile(`\n(func|type|var|const|import)\b`).FindIndex(tail); at != nil {
		nextDeclarations = tail[at[0]:]
	}
	const mostClosers = 4
	for i, rest := range [][]byte{tail, append([]byte("\n"), nextLines...), nextDeclarations} {
		for n := range min(len(closers), mostClosers) + 1 {
			var outer []byte
			if i == 2 {
				outer = closers[n:]
			}
			for _, block := range []string{"", " {}"} {
				if mended = slices.Concat(head, []byte(filler), closers[:n], []byte(block), outer, rest); parses(mended) {
					return mended, inside
				}
			}
		}
	}
	// There is an error elsewhere, from which the parser must recover as it can.
	return slices.Concat(head, []byte(filler), closers, nextDeclarations), inside
}

func wantsOperand() []token.Token {
	return []token.Token{token.PERIOD, token.ASSIGN, token.DEFINE, token.ADD_ASSIGN, token.SUB_ASSIGN, token.MUL_ASSIGN,
		token.QUO_ASSIGN, token.NOT, token.LBRACK, token.RANGE, token.IF}
}

// unfinished reports whether a lexeme is a comment or a literal with no end, and gives the end.
func unfinished(l front.Lexeme) (end string, open bool) {
	switch {
	case l.Kind == token.COMMENT && l.Literal[1] == '/':
		return "\n", true
	case l.Kind == token.COMMENT:
		return "*/", len(l.Literal) < len("/**/") || !strings.HasSuffix(l.Literal, "*/")
	case l.Kind == token.STRING || l.Kind == token.CHAR:
		_, err := strconv.Unquote(l.Literal)
		return l.Literal[:1], err != nil
	}
	return "", false
}
