package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"stride/exercises"
	"stride/grader"
	"stride/grader/cpp"
	"stride/lessons"
	"stride/sandbox"
)

// checking is one run of stride check.
type checking struct {
	options  grader.Options
	seeds    uint
	only     []string
	runCpp   bool
	cpp      []cpp.Unit
	box      *sandbox.Sandbox
	out      io.Writer
	faulty   int
	unproved int
}

func newCheckCommand() *cobra.Command {
	c := checking{options: grader.DefaultOptions()}
	config := sandbox.Config{LongLived: true}
	command := &cobra.Command{
		Use:   "check [flags] [COURSE]",
		Short: "Prove a course's exercises and run its lessons",
		Long: "Prove that each exercise's solution and right answers earn full marks, and that its starter and wrong answers do not.\n" +
			"Find the mistakes in each lesson, and run its cells.\n" +
			"If KOKKOS_ROOT names an installed Kokkos, compile the C++ listings and solutions against it.\n" +
			"COURSE is a course's folder, or one exercise's. Without it, the built-in course is checked.",
		Example: "  stride check course\n  stride check --seeds 20 course/exercises/norm",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if c.box, err = sandbox.New(config); err != nil {
				return err
			}
			defer c.box.Close()
			c.out = command.OutOrStdout()
			if err = c.course(command.Context(), append(args, "")[0]); err == nil {
				err = c.compileCpp(command.Context(), os.Getenv("KOKKOS_ROOT"))
			}
			switch {
			case command.Context().Err() != nil:
				return errors.New("interrupted")
			case err != nil:
				return err
			case c.faulty > 0:
				return errLearner
			case c.unproved > 0:
				return fmt.Errorf("exercises or cells that could not be tried here: %d", c.unproved)
			}
			return nil
		},
	}
	command.Flags().UintVar(&c.seeds, "seeds", 1, "the number of seeds to try, from --seed on")
	command.Flags().StringSliceVar(&c.only, "only", nil, "run only the lessons and exercises with these `NAMES`")
	command.Flags().BoolVar(&c.runCpp, "run-cpp", false, "also run the C++ solutions, outside any sandbox")
	addSeedFlag(command, &c.options.Seed)
	addLimitFlags(command, &c.options.Limits)
	addSandboxFlags(command, &config)
	return command
}

func (c *checking) course(ctx context.Context, dir string) error {
	if _, err := os.Stat(filepath.Join(dir, exercises.ManifestName)); dir != "" && err == nil {
		exercise, err := loadExercise(dir)
		c.exercise(ctx, filepath.Base(dir), exercise, err)
		return nil
	}
	own, all := exercises.BuiltinFiles(), exercises.BuiltinFiles()
	if dir != "" {
		own = os.DirFS(filepath.Join(dir, "exercises"))
		all = exercises.Over(own)
	}
	names, err := exercises.Names(all)
	if err != nil {
		return err
	}
	// The built-in exercises that a course leaves alone have been proved already.
	changed := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := fs.Stat(own, name)
		return err != nil || !c.wants(name)
	})
	for _, name := range changed {
		exercise, err := exercises.Open(all, name)
		c.exercise(ctx, name, exercise, err)
	}
	checked := append(changed, c.lessons(ctx, dir, names)...)
	for _, name := range c.only {
		if !slices.Contains(checked, name) {
			return fmt.Errorf("the course has no lesson or exercise %q", name)
		}
	}
	if len(checked)+c.faulty == 0 {
		return fmt.Errorf("%s has none of %s, exercises/NAME/%[2]s and lessons/NAME/lesson.md", dir, exercises.ManifestName)
	}
	return nil
}

func (c *checking) wants(name string) bool { return len(c.only) == 0 || slices.Contains(c.only, name) }

func (c *checking) exercise(ctx context.Context, name string, exercise *exercises.Exercise, err error) {
	if err != nil {
		c.tell("exercise "+name, "", []error{err})
		return
	}
	c.cpp = append(c.cpp, cpp.Solution(exercise)...)
	var problems []error
	for seed := range uint64(max(c.seeds, 1)) {
		options := c.options
		options.Seed += seed
		if problems = grader.NewBatch(ctx, c.box, exercise, options).Audit(ctx); len(problems) > 0 {
			break
		}
	}
	switch {
	case ctx.Err() != nil:
	case len(problems) > 0 && !slices.ContainsFunc(problems, func(err error) bool { return !grader.IsCircumstance(err) }):
		c.unproved++
		_, _ = fmt.Fprintf(c.out, "SKIP exercise %s: %v\n", name, problems[0])
	default:
		c.tell("exercise "+name, fmt.Sprintf("version %s, %d points, answers: %d right, %d wrong",
			exercise.Version, exercise.MaxScore(), 1+len(exercise.Right), len(exercise.Wrong)), problems)
	}
}

func (c *checking) tell(subject, summary string, problems []error) {
	if len(problems) == 0 {
		_, _ = fmt.Fprintf(c.out, "ok   %s: %s\n", subject, summary)
		return
	}
	c.faulty++
	_, _ = fmt.Fprintf(c.out, "FAIL %s\n%v\n", subject, errors.Join(problems...))
}

// lessons gives the names of those that it checked.
func (c *checking) lessons(ctx context.Context, dir string, exerciseNames []string) (checked []string) {
	files := lessons.BuiltIn()
	if dir != "" {
		dir = filepath.Join(dir, "lessons")
		if _, err := os.Stat(dir); err != nil {
			return nil
		}
		files = os.DirFS(dir)
	}
	course, mistakes := lessons.Check(files, exerciseNames)
	if len(mistakes) > 0 {
		c.tell("lessons", "", mistakes)
	}
	for _, lesson := range course.Lessons {
		if !c.wants(lesson.Slug) {
			continue
		}
		checked, c.cpp = append(checked, lesson.Slug), append(c.cpp, cpp.Listings(lesson.Slug, listingsOf(lesson))...)
		var problems []error
		ran := 0
		for _, cell := range lessons.RunCells(ctx, c.box, sandbox.DefaultLimits(), lesson) {
			switch {
			case ctx.Err() != nil:
				return checked
			case cell.Skipped != "":
				_, _ = fmt.Fprintf(c.out, "SKIP %s:%d: %s\n", cell.File, cell.Cell.Line, cell.Skipped)
			case cell.Err == nil:
				ran++
			case errors.As(cell.Err, new(lessons.Mistake)):
				problems = append(problems, cell.Err)
			default:
				c.unproved++
				_, _ = fmt.Fprintf(c.out, "SKIP %s:%d: %v\n", cell.File, cell.Cell.Line, cell.Err)
			}
		}
		c.tell("lesson "+lesson.Slug, fmt.Sprint("cells run: ", ran), problems)
	}
	return checked
}
