package front

import (
	"bytes"
	"go/parser"
	"go/token"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"stride/runtime/library"
	"stride/runtime/protocol"
)

const fadPath = "stride/runtime/fad"

// Expect promises that these files are all that the Session will be given. It then checks and builds
// only the parts of par and fad that they can reach, which saves most of a short run's time.
func (s *Session) Expect(files ...protocol.File) {
	mentioned := map[string]bool{"string": true, "error": true} // fmt finds these methods by itself
	imported := map[string]bool{parPath: true}
	for _, file := range files {
		for word := range bytes.FieldsFuncSeq(file.Source, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			// A name in the wrong case counts, so that the error can give the right one.
			mentioned[strings.ToLower(string(word))] = true
		}
		head, _ := parser.ParseFile(token.NewFileSet(), "", Clean(file.Source), parser.ImportsOnly) // checking it will say what is wrong
		for _, spec := range head.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imported[path] = true
		}
	}
	// Each of these may use those after it.
	for _, path := range []string{"stride/runtime/exam", "stride/runtime/chart", fadPath, parPath} {
		if !imported[path] {
			continue
		}
		sources := library.FilesFor(path, s.Family)
		if path == fadPath || path == parPath {
			prune(sources, mentioned)
			s.pruned[path] = sources
		}
		if path == parPath {
			break
		}
		for _, source := range sources {
			for name := range namesIn(source.Source) {
				mentioned[strings.ToLower(name)] = true
			}
		}
	}
}

// A declaration is a stretch of a library's text. Unless it is one function or type, it has no name.
type declaration struct {
	text, name, receiver string
	kept                 bool
}

// prune blanks the functions and types that no mentioned name leads to. It works on text, since parsing them would
// take as long as checking the rest, and so it needs source that gofmt has laid out and that has no raw strings.
func prune(files []library.File, mentioned map[string]bool) {
	declarations := make([][]declaration, len(files))
	for i, file := range files {
		declarations[i] = declarationsOf(file.Source)
	}
	used := map[string]bool{"": true}
	isUsed := func(name string) bool {
		return used[name] || unicode.IsUpper(rune(name[0])) && mentioned[strings.ToLower(name)]
	}
	for grown := true; grown; {
		grown = false
		for _, file := range declarations {
			for i := range file {
				if d := &file[i]; !d.kept && isUsed(d.name) && isUsed(d.receiver) {
					d.kept, grown = true, true
					for name := range namesIn(d.text) {
						used[name] = true
					}
				}
			}
		}
	}
	for i, file := range declarations {
		var text strings.Builder
		for _, d := range file {
			if !d.kept {
				d.text = strings.Repeat("\n", strings.Count(d.text, "\n"))
			}
			text.WriteString(d.text)
		}
		files[i].Source = text.String()
	}
}

// declarationsOf cuts before each line that begins with a keyword. A comment stays with what is above it.
func declarationsOf(source string) (all []declaration) {
	begin, end := 0, 0
	for line := range strings.Lines(source) {
		if unicode.IsLower(rune(line[0])) && end > begin {
			all, begin = append(all, declare(source[begin:end])), end
		}
		end += len(line)
	}
	return append(all, declare(source[begin:]))
}

func declare(text string) declaration {
	d := declaration{text: text}
	switch keyword, rest, _ := strings.Cut(text, " "); {
	case keyword == "func" && rest[0] == '(':
		receiver, method, _ := strings.Cut(rest, ") ")
		receiver, _, _ = strings.Cut(receiver, "[")
		d.name, d.receiver = leadingName(method), receiver[strings.LastIndexAny(receiver, "( *")+1:]
	case keyword == "func" || keyword == "type":
		d.name = leadingName(rest)
	}
	return d
}

func leadingName(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))]
}

// namesIn yields the words that are outside strings and comments.
func namesIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			switch name := leadingName(text); {
			case name != "":
				if text = text[len(name):]; !yield(name) {
					return
				}
			case strings.HasPrefix(text, "//"):
				_, text, _ = strings.Cut(text, "\n")
			case text[0] == '"' || text[0] == '\'':
				literal, _ := strconv.QuotedPrefix(text)
				text = text[max(1, len(literal)):]
			default:
				text = text[1:]
			}
		}
	}
}
