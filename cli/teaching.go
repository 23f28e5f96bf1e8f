package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stride/exercises"
)

func teachingCommands() []*cobra.Command {
	return []*cobra.Command{newGradeCommand(), newCheckCommand(), newNewCommand(), newExportCommand()}
}

// exercisesOf gives the built-in exercises, under those of a course folder if one is named.
func exercisesOf(course string) (fs.FS, error) {
	if course == "" {
		return exercises.BuiltinFiles(), nil
	}
	// A slip in the name must not leave a class marked by the public checks.
	folder := filepath.Join(course, "exercises")
	if _, err := os.ReadDir(folder); err != nil {
		return nil, fmt.Errorf("reading the course's exercises: %w", err)
	}
	return exercises.Over(os.DirFS(folder)), nil
}

// findExercise prefers the course's exercise, so that a learner's own folder of that name does not hide it.
func findExercise(course, name string) (*exercises.Exercise, error) {
	all, err := exercisesOf(course)
	if err != nil {
		return nil, err
	}
	names, err := exercises.Names(all)
	if err != nil {
		return nil, err
	}
	if slices.Contains(names, name) {
		return exercises.Open(all, name)
	}
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is neither a folder nor a built-in exercise (%s)", name, strings.Join(names, ", "))
	}
	return loadExercise(name)
}

func loadExercise(path string) (*exercises.Exercise, error) {
	folder, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return exercises.Load(os.DirFS(folder), filepath.Base(folder))
}

// canReplace says why [replace] would fail, as far as can be told beforehand.
func canReplace(path string) error {
	if info, err := os.Stat(path); path == toStdout || err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", path)
	}
	return checkWritable(path)
}

// replace writes a file whole or not at all, so that nothing reads half of it.
func replace(path string, content []byte) error {
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".stride-%d", os.Getpid()))
	if err := create(draft, content); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}

func addCourseFlag(command *cobra.Command, course *string) {
	command.Flags().StringVar(course, "course", "", "a private course `DIR` to lay over the built-in one")
}
