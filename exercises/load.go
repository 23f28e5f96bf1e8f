package exercises

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stride/runtime/protocol"
)

// Every folder here whose name begins with a letter is an exercise.
//
//go:embed [a-z]*/*
var builtin embed.FS

//go:embed _template/*
var template embed.FS

// The files of an exercise.
const (
	ManifestName  = "exercise.toml"
	HiddenName    = "hidden.toml"
	StatementName = "statement.md"
	StarterName   = "starter.go"
	SolutionName  = "solution.go"
	DriverName    = "driver.go"
	RecordingName = "reference.json.gz"
)

// Builtin returns the exercises of the built-in course.
func Builtin() ([]*Exercise, error) { return LoadAll(builtin) }

// LoadAll loads each folder of fsys that has an exercise.toml, in order of name.
func LoadAll(fsys fs.FS) (all []*Exercise, err error) {
	names, err := Names(fsys)
	for _, name := range names {
		exercise, fault := Open(fsys, name)
		all, err = append(all, exercise), errors.Join(err, fault)
	}
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Names lists the folders of fsys that hold an exercise, but for those whose names begin with a dot or an underscore.
func Names(fsys fs.FS) (names []string, err error) {
	// A folder that lacks only its manifest is a mistake to report, not one to pass over.
	for _, file := range []string{ManifestName, HiddenName, SolutionName} {
		found, err := fs.Glob(fsys, "*/"+file)
		if err != nil {
			return nil, err
		}
		for _, path := range found {
			if name, _, _ := strings.Cut(path, "/"); !strings.ContainsAny(name[:1], "._") {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Open loads the exercise in one folder of fsys.
func Open(fsys fs.FS, name string) (*Exercise, error) {
	folder, err := fs.Sub(fsys, name)
	if err != nil {
		return nil, err
	}
	return Load(folder, name)
}

// Load reads the exercise whose files are at the root of folder. Its error begins with the name of a file.
func Load(folder fs.FS, name string) (*Exercise, error) {
	e := &Exercise{Name: name, Folder: folder}
	if err := e.readManifests(); err != nil {
		return nil, fmt.Errorf("%s/%w", name, err)
	}
	var problems []error
	read := func(file string) protocol.File {
		text, err := readText(folder, file)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s/%w", name, err))
		}
		return protocol.File{Name: file, Source: text}
	}
	readAll := func(pattern string) (files []protocol.File) {
		names, _ := fs.Glob(folder, pattern) // the patterns are well formed
		for _, file := range names {
			if !strings.HasPrefix(path.Base(file), ".") {
				files = append(files, read(file))
			}
		}
		return files
	}

	e.Statement, e.Driver = string(read(StatementName).Source), read(DriverName)
	e.Starter = protocol.File{Name: name + ".go", Source: WithoutBuildLine(read(StarterName).Source)}
	if e.Recording, _ = fs.ReadFile(folder, RecordingName); e.Recording == nil {
		e.Solution = read(SolutionName)
	}
	e.Right, e.TakeHome = readAll("right/*.go"), readAll("take-home/*")
	for _, file := range readAll("wrong/*.go") {
		e.Wrong = append(e.Wrong, describeWrong(file))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	e.supplyCMake()
	e.Version = e.version()
	return e, nil
}

// WithoutBuildLine returns a course's Go file as a learner is to see it.
func WithoutBuildLine(source []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(source, []byte("//go:build ignore\n")), "\n")
}

func describeWrong(file protocol.File) WrongAnswer {
	wrong := WrongAnswer{File: file, Score: -1}
	if want := regexp.MustCompile(`(?m)^// want (\d{1,9})(?: "(.*)")?`).FindSubmatch(file.Source); want != nil {
		wrong.Score, _ = strconv.Atoi(string(want[1])) // it is digits
		wrong.Feedback = string(want[2])
	}
	if cause := regexp.MustCompile(`(?m)^// cause: (.*)`).FindSubmatch(file.Source); cause != nil {
		wrong.Cause = string(bytes.TrimSpace(cause[1]))
	}
	return wrong
}

// readText returns UTF-8 with plain line ends, however an editor saved the file.
func readText(folder fs.FS, name string) ([]byte, error) {
	saved, err := fs.ReadFile(folder, name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", name, failure.Err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}

// BuiltinFiles has a folder for each built-in exercise.
func BuiltinFiles() fs.FS { return builtin }

// Template is a small exercise, from which an author can begin.
func Template() fs.FS {
	folder, _ := fs.Sub(template, "_template") // the name is well formed
	return folder
}
