package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"stride/exercises"
	"stride/grader"
	"stride/grader/marksheet"
	"stride/grader/submissions"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// What --hidden may say.
const (
	hiddenMarks    = "marks"
	hiddenFeedback = "feedback"
	hiddenSkip     = "skip"
)

// grading is the flags of stride grade.
type grading struct {
	options   grader.Options
	sandbox   sandbox.Config
	course    string
	format    marksheet.Format
	reports   []string
	hidden    string
	single    bool
	failUnder float64
}

func newGradeCommand() *cobra.Command {
	g := grading{options: grader.DefaultOptions(), format: marksheet.Text, hidden: hiddenMarks}
	command := &cobra.Command{
		Use:   "grade [flags] EXERCISE PATH...",
		Short: "Mark answers to an exercise",
		Long: "Mark answers to an exercise. EXERCISE is a name in the course, or a folder.\n" +
			"Each PATH is a file, a folder with a file or folder for each student, or a zip from Canvas or Moodle.\n" +
			"The status is 1 if a mark is below --fail-under, and 2 if a grading is incomplete.",
		Example: "  stride grade yax answer.go\n" +
			"  stride grade --course private --report csv=marks.csv --report html=marks.html yax submissions.zip",
		Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error { return g.run(command, args[0], args[1:]) },
	}
	flags := command.Flags()
	addCourseFlag(command, &g.course)
	flags.Var(choiceValue[marksheet.Format]{&g.format, marksheet.Formats()}, "format", "how to print the marks")
	flags.StringArrayVar(&g.reports, "report", nil, "also write the marks as `FORMAT=FILE`; may be repeated")
	flags.Var(choiceValue[string]{&g.hidden, []string{hiddenMarks, hiddenFeedback, hiddenSkip}}, "hidden", "how much to tell of hidden checks")
	flags.BoolVar(&g.single, "single", false, "take a folder or zip as one student's, and not as a class")
	flags.Float64Var(&g.failUnder, "fail-under", 100, "the `PERCENT` below which a mark gives status 1")
	flags.Var(choicesValue[protocol.Space]{&g.options.Require, protocol.Spaces()}, "require", "spaces on which the results must be right too")
	addSeedFlag(command, &g.options.Seed)
	addLimitFlags(command, &g.options.Limits)
	addSandboxFlags(command, &g.sandbox)
	return command
}

func addSeedFlag(command *cobra.Command, seed *uint64) {
	command.Flags().Uint64Var(seed, "seed", *seed, "seed of the inputs, to repeat an earlier grading")
	command.Flags().Lookup("seed").DefValue = "random"
}

func (g *grading) run(command *cobra.Command, name string, paths []string) error {
	if g.failUnder < 0 || g.failUnder > 100 || math.IsNaN(g.failUnder) {
		return errors.New("--fail-under is a percentage, from 0 to 100")
	}
	outputs, err := g.outputs(command.OutOrStdout())
	if err != nil {
		return err
	}
	exercise, err := findExercise(g.course, name)
	if err != nil {
		return err
	}
	warnIfPublic(command, g.course, exercise)
	set, err := submissions.Find(paths, g.single)
	if err != nil {
		return err
	}
	defer set.Close()
	if len(set.Submissions) > 1 && slices.ContainsFunc(outputs, func(o output) bool { return o.format == marksheet.Gradescope }) {
		return marksheet.ErrOneSubmission
	}

	if len(set.PassedOver) > 0 {
		command.PrintErrf("not taken for submissions: %q\n", set.PassedOver)
	}
	g.sandbox.LongLived, g.options.VisibleOnly = len(set.Submissions) > 1, g.hidden == hiddenSkip
	var box grader.Sandbox
	if started, err := sandbox.New(g.sandbox); err != nil {
		box = noSandbox{err} // every student still gets a row, which says why
	} else {
		defer started.Close()
		box = started
	}
	sheet := marksheet.Sheet{Title: exercise.Title, Single: set.Single}
	sheet.Rows = g.markAll(command.Context(), box, exercise, set.Submissions, command.ErrOrStderr())
	for _, output := range outputs {
		var text bytes.Buffer
		err = errors.Join(err, output.format.Write(&text, sheet), output.write(text.Bytes()))
	}
	if err != nil {
		return err
	}
	return g.status(sheet)
}

// warnIfPublic catches a slip in a private course's names, which would leave marks resting on checks that anybody can read.
func warnIfPublic(command *cobra.Command, course string, exercise *exercises.Exercise) {
	own, _ := fs.ReadFile(exercise.Folder, exercises.HiddenName) // it may have none
	public, err := fs.ReadFile(exercises.BuiltinFiles(), exercise.Name+"/"+exercises.HiddenName)
	if course != "" && err == nil && bytes.Equal(own, public) {
		command.PrintErrf("the hidden checks of %s are the built-in ones, which are public; put your own in %s\n",
			exercise.Name, filepath.Join(course, "exercises", exercise.Name, exercises.HiddenName))
	}
}

type noSandbox struct{ err error }

func (n noSandbox) Run(context.Context, sandbox.Limits, protocol.Job, func(protocol.Report)) protocol.Result {
	return protocol.Result{Verdict: protocol.Unavailable, Diagnostics: []protocol.Diagnostic{{Message: n.err.Error()}}}
}

// output is one place that the marks go to.
type output struct {
	format marksheet.Format
	write  func([]byte) error
}

// outputs finds a mistake in --report before any work is done that it would lose.
func (g *grading) outputs(stdout io.Writer) ([]output, error) {
	outputs := []output{{g.format, func(text []byte) error {
		_, err := stdout.Write(text)
		return err
	}}}
	for _, report := range g.reports {
		format, path, _ := strings.Cut(report, "=")
		if err := checkChoice(marksheet.Format(format), marksheet.Formats()); err != nil || path == "" {
			return nil, fmt.Errorf("--report %s: want FORMAT=FILE, where FORMAT is %s", report, join(marksheet.Formats(), ", "))
		}
		if err := canReplace(path); err != nil {
			return nil, err
		}
		outputs = append(outputs, output{marksheet.Format(format), func(text []byte) error { return replace(path, text) }})
	}
	return outputs, nil
}

// markAll gives every submission a row, in order, whatever befalls the others. After an interrupt the rest are incomplete.
func (g *grading) markAll(ctx context.Context, box grader.Sandbox, exercise *exercises.Exercise, class []submissions.Submission, stderr io.Writer) []marksheet.Row {
	batch := grader.NewBatch(ctx, box, exercise, g.options)
	rows := make([]marksheet.Row, len(class))
	done := newMarkingProgress(stderr, len(class))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, submission := range class {
		workers.Go(func() error {
			rows[i] = g.mark(ctx, batch, exercise, submission)
			done()
			return nil
		})
	}
	_ = workers.Wait() // the errors are in the rows
	return rows
}

func (g *grading) mark(ctx context.Context, batch *grader.Batch, exercise *exercises.Exercise, s submissions.Submission) marksheet.Row {
	row := marksheet.Row{Student: s.Student, ID: s.ID, Late: s.Late, Status: marksheet.Marked, Report: batch.Blank(s.Path)}
	answer, notes, err := s.Answer(exercise)
	if err == nil {
		row.Report, err = batch.Grade(ctx, answer)
	}
	level := grader.Marks
	if g.hidden == hiddenFeedback {
		level, err = grader.Everything, grader.Reveal(err)
	}
	switch {
	case errors.As(err, new(submissions.Refusal)):
		row.Status, row.Message = marksheet.Refused, err.Error()
	case errors.Is(err, context.Canceled):
		row.Status, row.Message = marksheet.Incomplete, "grading was interrupted"
	case err != nil:
		row.Status, row.Message = marksheet.Incomplete, err.Error()
	}
	row.Report = row.Disclose(level)
	row.Notes = append(notes, row.Notes...)
	return row
}

// newMarkingProgress returns a function to call after each submission. It rewrites one line on a terminal, and adds few to a log.
func newMarkingProgress(stderr io.Writer, total int) func() {
	interval, end := 10*time.Second, "\n"
	if file, ok := stderr.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			interval, end = 100*time.Millisecond, "\r"
		}
	}
	var mu sync.Mutex
	count, shown := 0, time.Now()
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if count++; count == total && total > 1 {
			_, _ = fmt.Fprintf(stderr, "graded %d of %d\n", count, total)
		} else if time.Since(shown) > interval && count < total {
			_, _ = fmt.Fprintf(stderr, "graded %d of %d%s", count, total, end)
			shown = time.Now()
		}
	}
}

func (g *grading) status(sheet marksheet.Sheet) (worst error) {
	var incomplete []marksheet.Row
	for _, row := range sheet.Rows {
		if row.Status == marksheet.Incomplete {
			incomplete = append(incomplete, row)
		} else if 100*float64(row.Score) < g.failUnder*float64(row.MaxScore) {
			worst = errLearner
		}
	}
	if len(incomplete) > 0 {
		return fmt.Errorf("grading is incomplete for %d of %d: %s", len(incomplete), len(sheet.Rows), incomplete[0].Reason())
	}
	return worst
}
