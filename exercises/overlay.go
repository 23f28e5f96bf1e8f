package exercises

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Overlay loads the built-in exercises and those of a private folder. See [Over].
func Overlay(private fs.FS) ([]*Exercise, error) { return LoadAll(Over(private)) }

// Over lays a folder of exercises over the built-in ones. Where it has a
// folder of a built-in name, each file in that adds to or replaces the built-in
// one's: a lone hidden.toml gives a public exercise secret checks. One that
// has its own exercise.toml inherits nothing.
func Over(private fs.FS) fs.FS { return overlay{private} }

type overlay struct{ private fs.FS }

// inherits says whether a name may come from the built-in course.
func (o overlay) inherits(name string) bool {
	exercise, _, _ := strings.Cut(name, "/")
	_, err := fs.Stat(o.private, path.Join(exercise, ManifestName))
	return name == "." || err != nil
}

func (o overlay) Open(name string) (fs.File, error) {
	file, err := o.private.Open(name)
	if errors.Is(err, fs.ErrNotExist) && o.inherits(name) {
		return builtin.Open(name)
	}
	return file, err
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.private, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || !o.inherits(name) {
		return entries, err
	}
	public, publicErr := builtin.ReadDir(name)
	if publicErr != nil {
		return entries, err
	}
	entries = append(entries, public...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
