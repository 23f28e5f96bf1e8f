package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"stride/exercises"
	"stride/grader"
	"stride/grader/export"
	"stride/sandbox"
)

func newExportCommand() *cobra.Command {
	var course, students, gradescope, binary string
	var config sandbox.Config
	options := grader.DefaultOptions()
	command := &cobra.Command{
		Use:   "export (--students DIR | --gradescope FILE) [flags] EXERCISE...",
		Short: "Pack exercises for students, or for Gradescope",
		Long: "With --students, write a folder for each EXERCISE that has no solution, no other answer and no hidden check.\n" +
			"Students can mark their own work with it. With --gradescope, write one EXERCISE's autograder zip, which holds all of those.",
		Example: "  stride export --course private --students handout yax layout\n  stride export --course private --gradescope autograder.zip yax",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			var chosen []*exercises.Exercise
			for _, name := range names {
				exercise, err := findExercise(course, name)
				if err != nil {
					return err
				}
				if chosen = append(chosen, exercise); gradescope != "" {
					warnIfPublic(command, course, exercise)
				}
			}
			box, err := sandbox.New(config)
			if err != nil {
				return err
			}
			defer box.Close()
			switch ctx := command.Context(); {
			case students != "":
				err = exportForStudents(ctx, box, chosen, options, students)
			case len(chosen) > 1:
				err = errors.New("an autograder marks one exercise")
			default:
				err = exportForGradescope(ctx, box, chosen[0], binary, gradescope)
			}
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), "Wrote", cmp.Or(students, gradescope))
			}
			return err
		},
	}
	flags := command.Flags()
	addCourseFlag(command, &course)
	flags.StringVar(&students, "students", "", "the `DIR` to write the students' folders to")
	flags.StringVar(&gradescope, "gradescope", "", "the zip `FILE` to write")
	flags.StringVar(&binary, "binary", "", "a stride `FILE` for Linux on x86-64 to put in the zip, if this one is not")
	command.MarkFlagsOneRequired("students", "gradescope")
	command.MarkFlagsMutuallyExclusive("students", "gradescope")
	addSeedFlag(command, &options.Seed)
	addSandboxFlags(command, &config)
	return command
}

// exportForStudents writes nothing unless it can write all.
func exportForStudents(ctx context.Context, box grader.Sandbox, chosen []*exercises.Exercise, options grader.Options, dir string) error {
	all := export.Files{}
	for _, exercise := range chosen {
		if err := requireEmpty(filepath.Join(dir, exercise.Name)); err != nil {
			return err
		}
		files, err := export.ForStudents(ctx, box, exercise, options)
		if err != nil {
			return err
		}
		for name, content := range files {
			all[filepath.Join(dir, exercise.Name, name)] = content
		}
	}
	for path, content := range all {
		if err := create(path, content); err != nil {
			return err
		}
	}
	return nil
}

func exportForGradescope(ctx context.Context, box grader.Sandbox, exercise *exercises.Exercise, binary, path string) (err error) {
	if err := canReplace(path); err != nil {
		return err
	}
	if binary == "" {
		if binary, err = os.Executable(); err != nil {
			return err
		}
	}
	program, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	// An ELF file's machine is at byte 18, and 0x3E is x86-64.
	if !bytes.HasPrefix(program, []byte("\x7fELF")) || !bytes.HasPrefix(program[min(18, len(program)):], []byte{0x3E, 0}) {
		return fmt.Errorf("%s is not for Linux on x86-64, which Gradescope runs; build one that is, and name it with --binary", binary)
	}
	var archive bytes.Buffer
	if err := export.Gradescope(&archive, exercise, program); err != nil {
		return err
	}
	if err := grader.NewBatch(ctx, box, exercise, grader.DefaultOptions()).Err(); err != nil {
		return grader.Reveal(err)
	}
	return replace(path, archive.Bytes())
}
