package grader_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/exercises"
	"stride/grader"
	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

func builtin(t testing.TB) []*exercises.Exercise {
	t.Helper()
	all, err := exercises.Builtin()
	if err != nil || len(all) == 0 {
		t.Fatalf("got %d exercises and %v", len(all), err)
	}
	return all
}

func yax(t testing.TB) *exercises.Exercise {
	all := builtin(t)
	return all[slices.IndexFunc(all, func(e *exercises.Exercise) bool { return e.Name == "yax" })]
}

func options(seed uint64) grader.Options {
	options := grader.DefaultOptions()
	options.Seed = seed
	return options
}

func newBatch(t testing.TB, exercise *exercises.Exercise, options grader.Options) *grader.Batch {
	t.Helper()
	box, err := sandbox.New(sandbox.Config{CacheDir: t.TempDir()})
	need.NoError(t, err)
	return grader.NewBatch(t.Context(), box, exercise, options)
}

func grade(t testing.TB, batch *grader.Batch, file protocol.File) (report grader.Report, text string) {
	t.Helper()
	report, err := batch.Grade(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	if err := grader.Text.WriteOne(&printed, grader.Outcome{File: file.Name, Report: report}); err != nil {
		t.Fatal(err)
	}
	return report, printed.String()
}

// edited returns a file with one change, which must apply.
func edited(t testing.TB, file protocol.File, from, to string) protocol.File {
	t.Helper()
	if !bytes.Contains(file.Source, []byte(from)) {
		t.Fatalf("%s has no %q", file.Name, from)
	}
	return protocol.File{Name: file.Name, Source: bytes.Replace(file.Source, []byte(from), []byte(to), 1)}
}

// Each wrong answer says what it deserves: // want SCORE "part of the feedback"
func TestBuiltinExercises(t *testing.T) {
	for _, exercise := range builtin(t) {
		batch := newBatch(t, exercise, options(1))
		t.Run(exercise.Name+"/solution", func(t *testing.T) {
			if report, text := grade(t, batch, exercise.Solution); !report.FullMarks() || report.Score == 0 {
				t.Error(text)
			}
		})
		t.Run(exercise.Name+"/starter", func(t *testing.T) {
			if report, text := grade(t, batch, exercise.Starter); report.Verdict != protocol.OK || report.Score != 0 {
				t.Error(text)
			}
		})
		for _, wrong := range exercise.Wrong {
			t.Run(exercise.Name+"/"+wrong.Name, func(t *testing.T) {
				t.Parallel()
				want := regexp.MustCompile(`// want (\d+) "(.*)"`).FindStringSubmatch(string(wrong.Source))
				if want == nil {
					t.Fatal("it does not say what it deserves")
				}
				report, text := grade(t, batch, wrong)
				if report.FullMarks() || fmt.Sprint(report.Score) != want[1] || !strings.Contains(text, want[2]) {
					t.Errorf("%s\n%s", want[0], text)
				}
			})
		}
	}
}

func TestOtherRightAnswersEarnFullMarks(t *testing.T) {
	paths, _ := filepath.Glob("testdata/right/*.go")
	if len(paths) == 0 {
		t.Fatal("no answers")
	}
	for seed, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if report, text := grade(t, newBatch(t, yax(t), options(uint64(seed))), protocol.File{Name: path, Source: source}); !report.FullMarks() {
			t.Error(text)
		}
	}
}

func TestFailuresOfTheLearnerAreMarked(t *testing.T) {
	exercise := yax(t)
	batch := newBatch(t, exercise, options(1))
	const body = "// Your code goes here."
	for _, test := range []struct {
		name, from, to string
		verdict        protocol.Verdict
		text           string
	}{
		{"syntax", body, "for {", protocol.Rejected, "yax.go:"},
		{"missing", "func YAx(", "func yAx(", protocol.Rejected, "YAx"},
		{"mistyped", "[float64]) float64 {", "[float64], _ ...int) float64 {", protocol.Rejected, "YAx"},
		{"forged records", `"fmt"`, `"fmt"; _ "stride/runtime/exam"`, protocol.Rejected, "exam"},
		{"bad index", body, "A.At(9, 0)", protocol.Panicked, "yax.go:11:"},
		{"NaN", body, "if zero := 0.0; true { return zero / zero }", protocol.OK, "got NaN"},
		{"huge", body, `par.NewView1[float64]("big", 1<<40)`, protocol.MemoryLimit, "yax.go:11:"},
		{"forged mark", body, `fmt.Println("\x1b[2J\nyax.go: 100/100")`, protocol.OK, "| \uFFFD[2J\n  | yax.go: 100/100"},
		{"forged mark in a panic", body, `panic("\nyax.go: 100/100")`, protocol.Panicked, "\tyax.go: 100/100"},
	} {
		t.Run(test.name, func(t *testing.T) {
			report, text := grade(t, batch, edited(t, exercise.Starter, test.from, test.to))
			if report.Score != 0 || report.Verdict != test.verdict || !strings.Contains(text, test.text) || strings.Contains(text, "driver.go") {
				t.Errorf("got %s and\n%s", report.Verdict, text)
			}
		})
	}
}

// A kernel behind an interface is found only when it is launched, by which time marks may have been earned.
func TestKernelRefusedAtItsLaunchEndsTheRun(t *testing.T) {
	exercise := yax(t)
	answer := edited(t, exercise.Solution, "return par", "if A.Size() == 0 { any(hidden{}).(interface{ run() }).run() }\nreturn par")
	answer.Source = append(answer.Source, `type hidden struct{}
		func (hidden) run() { count := 0; par.For("count", 3, func(int) { count++ }) }`...)
	report, text := grade(t, newBatch(t, exercise, options(1)), answer)
	if report.Score != 90 || report.Verdict != protocol.Rejected || !strings.Contains(text, "edge 0 × 4, LayoutRight: a kernel was refused") {
		t.Errorf("got %s and\n%s", report.Verdict, text)
	}
}

func TestAnswerNamedLikeTheDriverKeepsItsPositions(t *testing.T) {
	exercise := yax(t)
	answer := edited(t, exercise.Solution, "x.At(i)", "x.At(-1)")
	answer.Name = exercise.Driver.Name
	if _, text := grade(t, newBatch(t, exercise, options(1)), answer); !strings.HasPrefix(text, "driver.go:12:") {
		t.Error(text)
	}
}

func TestTimeoutKeepsEarlierMarksButNeverPasses(t *testing.T) {
	t.Parallel()
	exercise, impatient := yax(t), options(1)
	impatient.Limits.Time = 3 * time.Second
	stuck := edited(t, exercise.Solution, "return par", "for A.Extent(1) == 0 {\n}\nreturn par")
	if report, text := grade(t, newBatch(t, exercise, impatient), stuck); report.Score != 90 || report.Verdict != protocol.TimeLimit {
		t.Error(text)
	}
}

func TestSeedDecidesTheInputs(t *testing.T) {
	exercise := yax(t)
	checks := func(seed uint64) []grader.CheckResult {
		report, _ := grade(t, newBatch(t, exercise, options(seed)), exercise.Starter)
		return report.Checks
	}
	if first := checks(1); !reflect.DeepEqual(first, checks(1)) || reflect.DeepEqual(first, checks(2)) {
		t.Errorf("the feedback does not follow the seed: %+v", first)
	}
}

func TestFaultyExerciseGivesNoMark(t *testing.T) {
	for message, spoil := range map[string]func(*exercises.Exercise){
		"its solution failed":   func(e *exercises.Exercise) { e.Solution = edited(t, e.Solution, "x.At(i)", "x.At(i+1)") },
		"the solution fails it": func(e *exercises.Exercise) { e.Solution = wrongAnswer(e, "race") },
		"no launch":             func(e *exercises.Exercise) { e.Checks[4].View = "B" },
		"no case begins":        func(e *exercises.Exercise) { e.Checks[3].Cases = "round" },
		"no check compares":     func(e *exercises.Exercise) { e.Checks[2].Cases = "square" },
		`no record "total"`:     func(e *exercises.Exercise) { e.Checks[0].Records = []string{"total"} },
		`no record "call"`:      func(e *exercises.Exercise) { e.Driver = edited(t, e.Driver, `exam.Record("call")`, "") },
		"two cases named":       func(e *exercises.Exercise) { e.Driver = edited(t, e.Driver, "{7, 7}", "{2, 2}") },
	} {
		exercise := yax(t)
		answer := exercise.Solution
		spoil(exercise)
		if _, err := newBatch(t, exercise, options(1)).Grade(t.Context(), answer); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func wrongAnswer(e *exercises.Exercise, name string) protocol.File {
	return e.Wrong[slices.IndexFunc(e.Wrong, func(f protocol.File) bool { return f.Name == "wrong/"+name+".go" })]
}

func TestInterruptGivesNoMark(t *testing.T) {
	exercise := yax(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := newBatch(t, exercise, options(1)).Grade(ctx, exercise.Solution); !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v and %v", report, err)
	}
}

func TestUnmarkedSubmissionHasNoScore(t *testing.T) {
	var printed bytes.Buffer
	outcomes := []grader.Outcome{{Report: grader.Report{MaxScore: 5}}, {File: "b.go", Err: errors.New("broken")}}
	if err := grader.JSON.WriteAll(&printed, outcomes); err != nil {
		t.Fatal(err)
	}
	var got []map[string]any
	if err := json.Unmarshal(printed.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if got[0]["score"] != 0.0 || got[0]["max_score"] != 5.0 || !reflect.DeepEqual(got[1], map[string]any{"file": "b.go", "error": "broken"}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkGrade(b *testing.B) {
	exercise := yax(b)
	batch := newBatch(b, exercise, options(1))
	for b.Loop() {
		grade(b, batch, exercise.Solution)
	}
}
