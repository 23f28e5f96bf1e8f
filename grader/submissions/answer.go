package submissions

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stride/exercises"
	"stride/runtime/protocol"
)

// Refusal is an error that says why a submission holds no answer, which its student can mend.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// source is a file that may be the answer.
type source struct {
	file
	text []byte
}

// Answer picks the file to mark. Its notes tell of any choice that was made. An error that is no Refusal is not the student's doing.
func (s Submission) Answer(exercise *exercises.Exercise) (answer protocol.File, notes []string, err error) {
	sources, others, err := s.sources()
	if err != nil {
		return answer, nil, err
	}
	if len(sources) == 0 {
		return answer, nil, Refusal(describeLack(others, exercise))
	}

	// Each step narrows the choice, unless it would leave nothing.
	all := sources
	prefer := func(wanted func(source) bool) {
		if kept := slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return !wanted(s) }); len(kept) > 0 {
			sources = kept
		}
	}
	// An exported exercise's own driver may lie beside the answer.
	driver := regexp.MustCompile(`(?m)^package driver\b`)
	prefer(func(s source) bool { return !driver.Match(s.text) })
	for _, name := range exercise.Functions() {
		definition := regexp.MustCompile(`(?m)^\s*func\s+` + name + `\s*\(`)
		prefer(func(s source) bool { return definition.Match(s.text) })
	}
	prefer(func(s source) bool {
		return !bytes.Equal(bytes.TrimSpace(exercises.WithoutBuildLine(s.text)), bytes.TrimSpace(exercise.Starter.Source))
	})
	rivals := sources
	copyNumber := regexp.MustCompile(`(?:-(\d{1,3})| ?\((\d{1,3})\))(/|\.[^/]*$)`)
	original := func(s source) string { return strings.ToLower(copyNumber.ReplaceAllString(s.name, "$3")) }
	// Canvas numbers uploads, and it and browsers number a file whose name is taken.
	age := func(s source) (numbers []string) {
		numbers = []string{s.upload}
		if m := copyNumber.FindStringSubmatch(s.name); m != nil {
			numbers = append(numbers, m[1]+m[2])
		}
		return numbers
	}
	newest := map[string][]string{}
	for _, s := range sources {
		if slices.CompareFunc(age(s), newest[original(s)], compareNumbers) > 0 {
			newest[original(s)] = age(s)
		}
	}
	prefer(func(s source) bool { return slices.Equal(age(s), newest[original(s)]) })
	prefer(func(s source) bool { return path.Base(original(s)) == strings.ToLower(exercise.Starter.Name) })

	chosen := sources[0]
	differs := func(s source) bool { return !bytes.Equal(s.text, chosen.text) }
	switch {
	case slices.ContainsFunc(sources, differs):
		return answer, nil, Refusal(fmt.Sprintf("there is no telling which of %s is the answer; hand in one file, named %s", list(sources), exercise.Starter.Name))
	case slices.ContainsFunc(rivals, differs):
		notes = []string{fmt.Sprintf("Of %s, the one marked is %s.", list(rivals), chosen.name)}
	case slices.ContainsFunc(all, differs):
		notes = []string{fmt.Sprintf("An answer is one file, so only %s was marked.", chosen.name)}
	}
	// A name that held a line break could pose as a line of the report.
	return protocol.File{Name: strings.NewReplacer("\n", " ", "\r", " ").Replace(chosen.shown), Source: chosen.text}, notes, nil
}

func compareNumbers(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// sources reads the files that hold Go, and lists the others.
func (s Submission) sources() (sources []source, others []file, err error) {
	left := int64(maxStudentBytes)
	files, err := unpack(s.files, 0, &left)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range slices.DeleteFunc(files, file.isFolder) {
		name := strings.ToLower(f.name)
		isGo := s.lone || strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		// Editors add .txt, and some sites accept nothing else.
		if f.open == nil || !isGo && path.Ext(name) != ".txt" && path.Ext(name) != "" {
			others = append(others, f)
			continue
		}
		text, err := f.read(protocol.MaxSourceBytes)
		if left -= int64(len(text)); err != nil {
			return nil, nil, unreadable(f, err)
		} else if left < 0 {
			return nil, nil, Refusal(fmt.Sprintf("the files take more than %d MiB", maxStudentBytes>>20))
		}
		if text = decode(text); isGo || bytes.HasPrefix(text, []byte("package ")) || bytes.Contains(text, []byte("\npackage main\n")) {
			sources = append(sources, source{f, text})
		} else {
			others = append(others, f)
		}
	}
	return sources, others, nil
}

// decode gives UTF-8 with plain line ends. It leaves a file that is too large as it is, for the sandbox to refuse.
func decode(saved []byte) []byte {
	if len(saved) > protocol.MaxSourceBytes {
		return saved
	}
	decoder := transform.Transformer(transform.Nop)
	if !utf8.Valid(saved) {
		decoder = charmap.Windows1252.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), saved)
	if err != nil {
		return saved
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func describeLack(others []file, exercise *exercises.Exercise) string {
	want := "; hand in one Go file, named " + exercise.Starter.Name
	var found []source
	for _, f := range others {
		if f.open == nil {
			return f.name + " is a link, or no plain file, and so was not read" + want
		}
		found = append(found, source{file: f})
	}
	if found == nil {
		return "nothing was handed in" + want
	}
	return "there is no Go file, only " + list(found) + want
}

func list(sources []source) string {
	const most = 5
	var names []string
	for _, s := range sources[:min(len(sources), most)] {
		names = append(names, s.name)
	}
	if len(sources) > most {
		names = append(names, fmt.Sprint(len(sources)-most, " more"))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
