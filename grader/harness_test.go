package grader_test

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"stride/exercises"
	"stride/grader"
	"stride/grader/marksheet"
	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

func newBox(t testing.TB) *sandbox.Sandbox {
	t.Helper()
	box, err := sandbox.New(sandbox.Config{CacheDir: t.TempDir()})
	need.NoError(t, err)
	t.Cleanup(func() { box.Close() })
	return box
}

func load(t testing.TB, name string) *exercises.Exercise {
	t.Helper()
	folder := exercises.BuiltinFiles()
	if name == "triad" {
		need.Program(t, "cc")
		folder = os.DirFS("testdata")
	}
	exercise, err := exercises.Open(folder, name)
	if err != nil {
		t.Fatal(err)
	}
	return exercise
}

// only keeps the checks of some kinds, so that a test pays for no runs that it does not look at.
func only(e *exercises.Exercise, kinds ...exercises.Kind) *exercises.Exercise {
	e.Checks = slices.DeleteFunc(e.Checks, func(c exercises.Check) bool { return !slices.Contains(kinds, c.Kind) })
	return e
}

func seeded(seed uint64) grader.Options {
	options := grader.DefaultOptions()
	options.Seed = seed
	return options
}

func newBatch(t testing.TB, exercise *exercises.Exercise, seed uint64) *grader.Batch {
	return grader.NewBatch(t.Context(), newBox(t), exercise, seeded(seed))
}

// marked is a report, with the text that a student would be shown.
type marked struct {
	grader.Report
	text string
}

func grade(t testing.TB, batch *grader.Batch, file protocol.File) marked {
	t.Helper()
	report, err := batch.Grade(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return marked{report, written(t, marksheet.Text, report.Disclose(grader.Marks))}
}

func written(t testing.TB, format marksheet.Format, report grader.Report) string {
	t.Helper()
	var text strings.Builder
	if err := format.Write(&text, marksheet.Sheet{Single: true, Rows: []marksheet.Row{{Status: marksheet.Marked, Report: report}}}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func (m marked) expect(t testing.TB, score int, phrases ...string) {
	t.Helper()
	if m.Score != score || slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(m.text, phrase) }) {
		t.Errorf("want %d and %q in:\n%s", score, phrases, m.text)
	}
}

func expectIncomplete(t *testing.T, batch *grader.Batch, file protocol.File, phrase string) {
	t.Helper()
	if report, err := batch.Grade(t.Context(), file); err == nil || !strings.Contains(err.Error(), phrase) || report.Checks != nil {
		t.Errorf("got %d points and %v, want no mark and %q", report.Score, err, phrase)
	}
}

// edited returns a file with one change, which must apply.
func edited(t testing.TB, file protocol.File, from, to string) protocol.File {
	t.Helper()
	if !bytes.Contains(file.Source, []byte(from)) {
		t.Fatalf("%s has no %q", file.Name, from)
	}
	return protocol.File{Name: "answer.go", Source: bytes.Replace(file.Source, []byte(from), []byte(to), 1)}
}

// answer is a submission that imports par, and whatever its text begins with.
func answer(text string) protocol.File {
	return protocol.File{Name: "answer.go", Source: []byte("package main\n\nimport \"stride/runtime/par\"\n" + text)}
}

func wrongAnswer(e *exercises.Exercise, name string) protocol.File {
	return e.Wrong[slices.IndexFunc(e.Wrong, func(w exercises.WrongAnswer) bool { return w.Name == "wrong/"+name+".go" })].File
}

// tap is a real sandbox whose traffic a test can watch, or change as a faulty machine would.
type tap struct {
	grader.Sandbox
	// onJob's result is called when the job has ended.
	onJob    func(protocol.Job) func(*protocol.Result)
	onReport func(protocol.Job, protocol.Report)
}

func (p tap) Run(ctx context.Context, limits sandbox.Limits, job protocol.Job, deliver func(protocol.Report)) (result protocol.Result) {
	if p.onJob != nil {
		if end := p.onJob(job); end != nil {
			defer end(&result)
		}
	}
	return p.Sandbox.Run(ctx, limits, job, func(report protocol.Report) {
		if p.onReport != nil {
			p.onReport(job, report)
		}
		deliver(report)
	})
}

func isSolution(job protocol.Job) bool { return job.File.Name == exercises.SolutionName }

// clocked gives the solution's calls 10 s each and the submission's what seconds says, so that no test needs a quiet machine.
func clocked(t *testing.T, seconds func(caseName string) float64) tap {
	return tap{Sandbox: newBox(t), onReport: func(job protocol.Job, report protocol.Report) {
		if r := report.Record; r != nil && r.Kind == protocol.Returned {
			if r.Seconds = 10; !isSolution(job) {
				r.Seconds = seconds(r.Case)
			}
		}
	}}
}

func steady(seconds float64) func(string) float64 { return func(string) float64 { return seconds } }
