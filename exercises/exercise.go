// Package exercises loads exercises, and holds the built-in ones.
//
// An exercise is a folder:
//
//	exercise.toml   the title, the hints and the checks
//	statement.md    what the learner is asked to do
//	starter.go      what the learner begins with
//	solution.go     the reference answer
//	driver.go       builds inputs from a seed, calls an answer and records what it gave
//	wrong/*.go      known wrong answers, none of which may earn full marks
//
// The Go files begin with "//go:build ignore" so that they can share a folder.
// Learners do not see that line.
package exercises

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stride/runtime/protocol"
)

//go:embed yax
var builtin embed.FS

// Exercise is a task and the means to mark it. Only Name, Title, Statement,
// Starter and Hints are for learners' eyes.
type Exercise struct {
	Name      string // of its folder
	Title     string
	Statement string   // Markdown, without the title
	Hints     []string // Markdown, the gentlest first
	Starter   protocol.File

	Solution protocol.File
	Driver   protocol.File
	Wrong    []protocol.File
	Checks   []Check
}

// MaxScore is the sum of the checks' points.
func (e *Exercise) MaxScore() (points int) {
	for _, check := range e.Checks {
		points += check.Points
	}
	return points
}

// Builtin returns the exercises of the built-in course.
func Builtin() ([]*Exercise, error) { return LoadAll(builtin) }

// LoadAll loads each folder of fsys that has an exercise.toml, in order of name.
func LoadAll(fsys fs.FS) ([]*Exercise, error) {
	manifests, err := fs.Glob(fsys, "*/"+manifestName)
	if err != nil {
		return nil, err
	}
	var all []*Exercise
	for _, manifest := range manifests {
		name := path.Dir(manifest)
		folder, err := fs.Sub(fsys, name)
		if err != nil {
			return nil, err
		}
		exercise, err := Load(folder, name)
		if err != nil {
			return nil, err
		}
		all = append(all, exercise)
	}
	return all, nil
}

const manifestName = "exercise.toml"

// Load reads the exercise whose files are at the root of folder.
func Load(folder fs.FS, name string) (*Exercise, error) {
	exercise, err := load(folder, name)
	if err != nil {
		return nil, fmt.Errorf("exercise %s: %w", name, err)
	}
	return exercise, nil
}

func load(folder fs.FS, name string) (*Exercise, error) {
	manifest, err := readManifest(folder)
	if err != nil {
		return nil, err
	}
	var problems []error
	read := func(name string) protocol.File {
		text, err := readText(folder, name)
		problems = append(problems, err)
		return protocol.File{Name: name, Source: text}
	}
	e := &Exercise{
		Name:      name,
		Title:     manifest.Title,
		Hints:     manifest.Hints,
		Checks:    manifest.Checks,
		Statement: string(read("statement.md").Source),
		Starter:   read("starter.go"),
		Solution:  read("solution.go"),
		Driver:    read("driver.go"),
	}
	e.Starter.Name = name + ".go"
	e.Starter.Source = bytes.TrimLeft(bytes.TrimPrefix(e.Starter.Source, []byte("//go:build ignore\n")), "\n")
	wrong, err := fs.Glob(folder, "wrong/*.go")
	for _, name := range wrong {
		e.Wrong = append(e.Wrong, read(name))
	}
	if err := errors.Join(append(problems, err)...); err != nil {
		return nil, err
	}
	return e, nil
}

type manifest struct {
	Title  string   `toml:"title"`
	Hints  []string `toml:"hints"`
	Checks []Check  `toml:"check"`
}

func readManifest(folder fs.FS) (m manifest, err error) {
	text, err := readText(folder, manifestName)
	if err != nil {
		return m, err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&m); err != nil {
		return m, locate(err)
	}
	if m.Title == "" {
		return m, errors.New(manifestName + ": no title")
	}
	if err := validateChecks(m.Checks); err != nil {
		return m, fmt.Errorf("%s: %w", manifestName, err)
	}
	return m, nil
}

// locate gives a decoding error its position in the manifest.
func locate(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, column := first.Position()
		return fmt.Errorf("%s:%d:%d: unknown key %s", manifestName, line, column, strings.Join(first.Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := malformed.Position()
		return fmt.Errorf("%s:%d:%d: %w", manifestName, line, column, err)
	}
	return fmt.Errorf("%s: %w", manifestName, err)
}

// readText returns UTF-8 with plain line ends, however an editor saved the file.
func readText(folder fs.FS, name string) ([]byte, error) {
	saved, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}
