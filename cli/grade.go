package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"stride/exercises"
	"stride/grader"
	"stride/sandbox"
)

func newGradeCommand() *cobra.Command {
	options := grader.DefaultOptions()
	format := grader.Text
	command := &cobra.Command{
		Use:   "grade [flags] EXERCISE PATH...",
		Short: "Mark answers to an exercise",
		Long: "Mark answers to an exercise. EXERCISE is the name of a built-in exercise, or a folder.\n" +
			"Each PATH is a Go file, or a folder in which every Go file is a submission.",
		Example: "  stride grade yax answer.go\n  stride grade --format json ./course/yax submissions/",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			exercise, err := findExercise(args[0])
			if err != nil {
				return err
			}
			paths, err := findSubmissions(args[1:])
			if err != nil {
				return err
			}
			box, err := sandbox.New(sandbox.Config{})
			if err != nil {
				return err
			}
			batch := grader.NewBatch(command.Context(), box, exercise, options)
			outcomes := gradeAll(command.Context(), batch, paths)
			if command.Context().Err() != nil {
				return errors.New("interrupted, so no marks were given")
			}
			if err := batch.Err(); err != nil {
				return err
			}
			// A script that names a folder gets a list, however few files it holds.
			if len(args) == 2 && paths[0] == args[1] {
				err = format.WriteOne(command.OutOrStdout(), outcomes[0])
			} else {
				err = format.WriteAll(command.OutOrStdout(), outcomes)
			}
			if err != nil {
				return err
			}
			return worstOutcome(outcomes)
		},
	}
	command.Flags().Var(choiceValue[grader.Format]{&format, grader.Formats()}, "format", "how to print the marks")
	command.Flags().Uint64Var(&options.Seed, "seed", options.Seed, "seed of the inputs, to repeat an earlier grading")
	command.Flags().Lookup("seed").DefValue = "random"
	addLimitFlags(command, &options.Limits)
	return command
}

// findExercise prefers a built-in exercise, so that a learner's own folder of that name does not hide it.
func findExercise(name string) (*exercises.Exercise, error) {
	builtin, err := exercises.Builtin()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, exercise := range builtin {
		if exercise.Name == name {
			return exercise, nil
		}
		names = append(names, exercise.Name)
	}
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is neither a folder nor a built-in exercise (%s)", name, strings.Join(names, ", "))
	}
	folder, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	return exercises.Load(os.DirFS(folder), filepath.Base(folder))
}

// findSubmissions replaces each folder with the Go files below it.
func findSubmissions(args []string) (paths []string, err error) {
	for _, arg := range args {
		info, err := os.Stat(arg)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			paths = append(paths, arg)
			continue
		}
		found, err := goFilesBelow(arg)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", arg, err)
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

// goFilesBelow passes over hidden names, such as the ._ files of a zip made on a
// Mac. It follows no links, with which a student could hand in the solution.
func goFilesBelow(folder string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(path), ".go"):
			paths = append(paths, filepath.Join(folder, path))
		}
		return nil
	})
	if err == nil && len(paths) == 0 {
		err = errors.New("no Go files")
	}
	return paths, err
}

// gradeAll gives every submission an outcome, in order, whatever befalls the others.
func gradeAll(ctx context.Context, batch *grader.Batch, paths []string) []grader.Outcome {
	outcomes := make([]grader.Outcome, len(paths))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		workers.Go(func() error {
			outcome := &outcomes[i]
			outcome.File = path
			file, err := readSource(path)
			if err == nil {
				outcome.Report, err = batch.Grade(ctx, file)
			}
			outcome.Err = err
			return nil
		})
	}
	_ = workers.Wait() // the errors are in the outcomes
	return outcomes
}

func worstOutcome(outcomes []grader.Outcome) (worst error) {
	unmarked := 0
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			unmarked++
		} else if !outcome.Report.FullMarks() {
			worst = errLearner
		}
	}
	if unmarked > 0 {
		return fmt.Errorf("%d of %d submissions could not be marked", unmarked, len(outcomes))
	}
	return worst
}
