package front

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"stride/runtime/protocol"
)

const (
	maxBrackets = 250
	// margin is the number of positions kept free on either side of a source, for what is wrapped around it.
	margin = 64
)

// source is a learner's text, cleaned and given positions.
type source struct {
	text []byte
	file *token.File
}

// Clean returns text with no byte order mark and with each line ended by a line feed alone.
func Clean(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	lineEnd := "\r\n"
	if !bytes.Contains(text, []byte("\n")) {
		lineEnd = "\r"
	}
	text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return text
}

// read cleans a file's text. It returns no source if the text cannot safely be
// parsed, and both a source and faults if it only holds stray characters.
func (s *Session) read(file protocol.File) (*source, Rejection) {
	refuse := func(message string) Rejection {
		return Rejection{{Position: protocol.Position{File: file.Name, Line: 1, Column: 1}, Message: message}}
	}
	if len(file.Source) > protocol.MaxSourceBytes {
		return nil, refuse(fmt.Sprintf("the source is too large: %d bytes, and the limit is %d", len(file.Source), protocol.MaxSourceBytes))
	}
	if encoding := wideEncoding(file.Source); encoding != "" {
		return nil, refuse("the file is saved as " + encoding + "; save it as UTF-8")
	}
	src := &source{text: Clean(file.Source)}
	before := s.fset.AddFile("", -1, margin)
	src.file = s.fset.AddFile(file.Name, before.Base()+margin+1, len(src.text))
	s.fset.AddFile("", -1, margin)
	src.file.SetLinesForContent(src.text)
	s.learners.add(src.file)

	for offset := 0; offset < len(src.text); {
		r, size := utf8.DecodeRune(src.text[offset:])
		if r == utf8.RuneError && size == 1 {
			return nil, Rejection{s.diagnose(src.file.Pos(offset),
				"byte 0x%02X is not UTF-8: the file may be saved as Windows-1252 or Latin-1; save it as UTF-8", src.text[offset])}
		}
		offset += size
	}
	return s.scan(src)
}

func wideEncoding(text []byte) string {
	begins := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	switch {
	case begins("\xFF\xFE\x00\x00"), begins("\x00\x00\xFE\xFF"):
		return "UTF-32"
	case begins("\xFF\xFE"), begins("\xFE\xFF"):
		return "UTF-16"
	case len(text) >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0]|text[2] == 0 || text[1]|text[3] == 0):
		return "UTF-16"
	}
	return ""
}

// Lexeme is a token of a text.
type Lexeme struct {
	Offset  int
	Kind    token.Token
	Literal string
}

// Lexemes yields the tokens and comments of a text, ignoring its errors.
func Lexemes(text []byte) iter.Seq[Lexeme] {
	return func(yield func(Lexeme) bool) {
		file := token.NewFileSet().AddFile("", -1, len(text))
		var tokens scanner.Scanner
		tokens.Init(file, text, nil, scanner.ScanComments)
		for {
			pos, kind, literal := tokens.Scan()
			if kind == token.EOF || !yield(Lexeme{file.Offset(pos), kind, literal}) {
				return
			}
		}
	}
}

// nesting is 1 for an opening bracket, -1 for a closing one and otherwise 0.
func nesting(kind token.Token) int {
	switch kind {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// scan looks for stray characters and deep brackets, and disarms line directives.
func (s *Session) scan(src *source) (*source, Rejection) {
	var faults Rejection
	depth := 0
	for l := range Lexemes(src.text) {
		if depth = max(0, depth+nesting(l.Kind)); depth > maxBrackets {
			return nil, Rejection{s.diagnose(src.file.Pos(l.Offset), "the source is nested too deeply: the limit is %d brackets", maxBrackets)}
		}
		if l.Kind == token.COMMENT && strings.HasPrefix(l.Literal[2:], "line ") {
			src.text[l.Offset+len("//line")] = '\t'
		}
		if offset, message := strayCharacter(l); message != "" && len(faults) < 100 {
			faults = append(faults, s.diagnose(src.file.Pos(l.Offset+offset), "%s", message))
		}
	}
	return src, faults.first(maxDiagnostics)
}

// parse parses text, which lies over src character for character, between a
// prefix and a suffix. The tree has the positions of src, and is partial if
// there are faults.
func (s *Session) parse(src *source, prefix string, text []byte, suffix string) (*ast.File, Rejection) {
	scratch := token.NewFileSet()
	scratch.AddFile("", -1, src.file.Base()-len(prefix)-2)
	whole := slices.Concat([]byte(prefix), text, []byte(suffix))
	file, err := parser.ParseFile(scratch, src.file.Name(), whole, parser.ParseComments|parser.AllErrors|parser.SkipObjectResolution)
	var list scanner.ErrorList
	if errors.As(err, &list) {
		// Later syntax errors are mostly the parser's confusion.
		offset := min(max(0, list[0].Pos.Offset-len(prefix)), len(src.text))
		return file, Rejection{s.diagnose(src.file.Pos(offset), "%s", explainSyntax(list[0].Msg, src.text, offset))}
	}
	return file, nil
}
