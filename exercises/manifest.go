package exercises

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// scheme is the cases and checks of one file.
type scheme struct {
	Groups []Group `toml:"cases"`
	Checks []Check `toml:"check"`
}

type manifest struct {
	Title     string    `toml:"title"`
	Hints     []string  `toml:"hints"`
	Native    bool      `toml:"native"`
	Tolerance Tolerance `toml:"tolerance"`
	scheme
}

func (e *Exercise) readManifests() error {
	var public manifest
	text, err := decode(e.Folder, ManifestName, &public)
	switch {
	case err != nil:
		return err
	case public.Title == "":
		return errors.New(ManifestName + ":1:1: no title")
	case len(public.Checks) == 0:
		return errors.New(ManifestName + ":1:1: no [[check]]")
	case !public.Tolerance.valid():
		return errors.New(ManifestName + ":1:1: tolerances must be numbers that are not negative")
	}
	e.Title, e.Hints, e.Native, e.Tolerance = public.Title, public.Hints, public.Native, public.Tolerance
	if err := e.adopt(public.scheme, ManifestName, text); err != nil {
		return err
	}

	var hidden scheme
	if text, err = decode(e.Folder, HiddenName, &hidden); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return e.adopt(hidden, HiddenName, text)
}

// adopt completes and validates one file's cases and checks. A visible check cannot name what only the later, hidden file has.
func (e *Exercise) adopt(s scheme, file string, text []byte) error {
	blame := func(table string, index int, err error) error {
		line := 1
		if tables := regexp.MustCompile(`(?m)^[ \t]*\[\[ *`+table+` *\]\]`).FindAllIndex(text, -1); index < len(tables) {
			line += bytes.Count(text[:tables[index][0]], []byte("\n"))
		}
		return fmt.Errorf("%s:%d:1: %w", file, line, err)
	}
	for i, group := range s.Groups {
		if err := group.validate(e); err != nil {
			return blame("cases", i, fmt.Errorf("cases %q: %w", group.Name, err))
		}
		e.Groups = append(e.Groups, group)
	}

	// A check that names no cases covers those of its own file, or else the visible ones, but for those that are timed.
	var usual []string
	for _, group := range e.Groups[len(e.Groups)-len(s.Groups):] {
		usual = append(usual, group.Name)
	}
	if usual == nil {
		for _, group := range e.Groups {
			usual = append(usual, group.Name)
		}
	}
	for _, check := range slices.Concat(e.Checks, s.Checks) {
		if check.Kind == Speed {
			usual = slices.DeleteFunc(usual, func(name string) bool { return slices.Contains(check.Cases, name) })
		}
	}
	for i, check := range s.Checks {
		check.Hidden = file == HiddenName
		check.complete(usual)
		if err := check.validate(e); err != nil {
			return blame("check", i, fmt.Errorf("check %q: %w", check.Name, err))
		}
		e.Checks = append(e.Checks, check)
	}
	for i, group := range s.Groups {
		if !slices.ContainsFunc(e.Checks, func(c Check) bool { return slices.Contains(c.Cases, group.Name) }) {
			return blame("cases", i, fmt.Errorf("no check in this file covers the cases %q", group.Name))
		}
	}
	return nil
}

func decode(folder fs.FS, name string, into any) (text []byte, err error) {
	if text, err = readText(folder, name); err != nil {
		return nil, err
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, column := first.Position()
		return nil, fmt.Errorf("%s:%d:%d: unknown key %s", name, line, column, strings.Join(first.Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := malformed.Position()
		return nil, fmt.Errorf("%s:%d:%d: %w", name, line, column, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

func oneOf[T ~string](key string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, but must be one of %q", key, value, choices)
}
