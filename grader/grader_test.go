package grader_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"stride/exercises"
	"stride/grader"
	"stride/grader/marksheet"
	"stride/runtime/protocol"
)

var thorough = flag.Bool("thorough", false, "try every right answer on 20 seeds, and every mutant")

// builtin gives the exercises that between them use every kind of check but speed. stride check proves the others.
func builtin(t *testing.T) (subjects []*exercises.Exercise) {
	for _, name := range []string{"yax", "layout", "team-scratch", "scatter-view", "dual-view"} {
		subjects = append(subjects, load(t, name))
	}
	return subjects
}

func TestBuiltinExercisesAreSound(t *testing.T) {
	for _, exercise := range builtin(t) {
		t.Run(exercise.Name, func(t *testing.T) {
			t.Parallel()
			if len(exercise.Right) < 5 || len(exercise.Wrong) < 5 || len(exercise.Hints) == 0 {
				t.Error("it needs hints, five other right answers and five wrong ones")
			}
			for seed := range map[bool]uint64{false: 1, true: 20}[*thorough] {
				for _, problem := range newBatch(t, exercise, seed+1).Audit(t.Context()) {
					t.Error(problem)
				}
				exercise.Wrong = nil // one seed is enough for those
			}
		})
	}
}

func TestFailuresOfTheLearnerAreMarked(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	batch := newBatch(t, yax, 1)
	const body = "// Your code goes here."
	for _, test := range []struct {
		name, from, to string
		verdict        protocol.Verdict
		text           string
	}{
		{"syntax", body, "for {", protocol.Rejected, "answer.go:"},
		{"missing", "func YAx(", "func yAx(", protocol.Rejected, "YAx"},
		{"mistyped", "[float64]) float64 {", "[float64], _ ...int) float64 {", protocol.Rejected, "wrong signature"},
		{"initialiser", "func YAx(", "var _ = []int{}[len(\"\")]\nfunc YAx(", protocol.Panicked, "the program did not run"},
		{"bad index", body, "A.At(999, 0)", protocol.Panicked, "answer.go:11:"},
		{"NaN", body, "if zero := 0.0; true { return zero / zero }", protocol.OK, "got NaN"},
		{"huge", body, `par.NewView1[float64]("big", 1<<40)`, protocol.MemoryLimit, "answer.go:11:"},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := grade(t, batch, edited(t, yax.Starter, test.from, test.to))
			if m.expect(t, 0, test.text); m.Verdict != test.verdict || strings.Contains(m.text, "driver.go") {
				t.Errorf("got %s and\n%s", m.Verdict, m.text)
			}
		})
	}
}

func TestAPanicCostsOnlyItsOwnCases(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	fragile := edited(t, yax.Solution, "return par", "if A.Extent(0) == 3 && A.Extent(1) == 2 || A.Size() == 1 { panic(0) }\nreturn par")
	fragile.Name = yax.Driver.Name // which must not hide its positions
	grade(t, newBatch(t, yax, 1), fragile).expect(t, yax.MaxScore()-15-2, "\ndriver.go:9:", "oblong 3 × 2, LayoutRight: the program panicked")
}

func TestFeedbackNamesTheSmallestFailingCase(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	yax.Groups[0].Shapes = [][]int{{7, 7}, {3, 3}, {2, 2}}
	grade(t, newBatch(t, yax, 1), edited(t, yax.Solution, "range A.Extent(1)", "range min(2, A.Extent(1))")).expect(t, 0, "square 3 × 3, LayoutRight: result: got")
}

func TestAKnownMistakeIsRecognisedHoweverItIsWritten(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	batch := newBatch(t, yax, 1)
	grade(t, batch, edited(t, yax.Solution, "row := 0.0", "row := 0.0\nif j+1 == y.Size() { return }")).expect(t, 0, "The last row is left out")
	grade(t, batch, edited(t, yax.Solution, "row := 0.0", "row := 0.0\nif j == 0 { return }")).expect(t, 0, "Each row j adds")
}

func TestFindingsKeepTheirKinds(t *testing.T) {
	yax := load(t, "yax")
	m := grade(t, newBatch(t, yax, 1), wrongAnswer(yax, "race"))
	if m.expect(t, 85, "oblong 2 × 3, LayoutRight, on sim: data race"); len(m.Findings) == 0 || m.Findings[0].Race == nil || m.Findings[0].File != "wrong/race.go" {
		t.Errorf("got %+v", m.Findings)
	}
}

// What a hidden case taught an answer must not come out of a visible case, even after a restart or on another space.
func TestNoVisibleCaseFollowsAHiddenOne(t *testing.T) {
	yax := load(t, "yax")
	carrier := answer(`var seen int
		` + yaxHead + `
			if seen = max(seen, A.Extent(0)); seen > 100 && A.Size() < 100 { panic(seen) }
			if A.Size() == 1 { panic("restart") }
			return float64(seen)
		}`)
	if m := grade(t, newBatch(t, yax, 1), carrier); len(m.Diagnostics) != 1 || !strings.Contains(m.text, "restart") {
		t.Error(m.text)
	}
}

func TestHiddenChecksLeakNothing(t *testing.T) {
	yax := load(t, "yax")
	batch := newBatch(t, yax, 1)
	// It shouts the size of a hidden case every way that it can.
	for _, leak := range []string{
		`fmt.Println("LEAK", n)`, `panic(fmt.Sprint("LEAK", n))`, `par.NewView1[int](fmt.Sprint("LEAK", n), 1<<50)`, `A.At(n, 0)`, `return 1025`,
	} {
		spy := edited(t, edited(t, yax.Solution, "import", "import \"fmt\"\nimport"), "return par", "if n := A.Extent(0); n == 1025 { _ = fmt.Sprint(n); "+leak+" }\nreturn par")
		report := grade(t, batch, spy).Report
		report.Version = ""
		for _, level := range []grader.Disclosure{grader.Sealed, grader.Marks, ""} {
			shown := report.Disclose(level)
			whole, _ := json.Marshal(shown)
			for _, format := range marksheet.Formats() {
				if text := string(whole) + written(t, format, shown); strings.Contains(text, "LEAK") || strings.Contains(text, "1025") || shown.Verdict != protocol.OK {
					t.Fatalf("%s leaks at level %q:\n%s", leak, level, text)
				}
			}
		}
		if sealed := report.Disclose(grader.Sealed); sealed.Score != 90 || !sealed.FullMarks() || sealed.HiddenPoints != 10 {
			t.Errorf("sealed, %s gives %+v", leak, sealed)
		}
		if text := written(t, marksheet.Text, report.Disclose(grader.Everything)); !report.FullMarks() && (!strings.Contains(text, "awkward 1025 × 1") || strings.Contains(leak, "LEAK") && !strings.Contains(text, "LEAK")) {
			t.Errorf("staff see only:\n%s", text)
		}
	}
}

func TestAFailureInAHiddenCheckKeepsItsSecret(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	answer := edited(t, yax.Solution, "row", "row")
	yax.Solution.Source = edited(t, yax.Solution, "x.At(i)", "x.At(i%258 + i/258*259)").Source
	_, err := newBatch(t, yax, 1).Grade(t.Context(), answer)
	if err == nil || strings.Contains(err.Error(), "259") || !strings.Contains(grader.Reveal(err).Error(), "index 259") {
		t.Errorf("got %v, and for staff %v", err, grader.Reveal(err))
	}
}

func TestVisibleOnlyIsTheSealedReportAndRunsNoHiddenCase(t *testing.T) {
	yax, options := load(t, "yax"), seeded(1)
	options.VisibleOnly = true
	box := tap{Sandbox: newBox(t), onJob: func(job protocol.Job) func(*protocol.Result) {
		if strings.HasPrefix(job.Cases[len(job.Cases)-1].Name, "awkward") {
			t.Error("a hidden case ran")
		}
		return nil
	}}
	file := wrongAnswer(yax, "host_sum")
	checked, submitted := grade(t, grader.NewBatch(t.Context(), box, yax, options), file), grade(t, newBatch(t, yax, 1), file)
	if !reflect.DeepEqual(checked.Report, submitted.Disclose(grader.Sealed)) {
		t.Errorf("got\n%s\nand\n%s", checked.text, submitted.text)
	}
}

func TestSeedAndVersionDecideTheReport(t *testing.T) {
	yax := load(t, "yax")
	report := func(seed uint64) marked { return grade(t, newBatch(t, yax, seed), wrongAnswer(yax, "running_total")) }
	if first := report(1); !reflect.DeepEqual(first, report(1)) || reflect.DeepEqual(first.Checks, report(2).Checks) || first.Version != yax.Version {
		t.Errorf("the report does not follow the seed:\n%s", first.text)
	}
}

func TestFaultyExerciseGivesNoMark(t *testing.T) {
	driver := func(from, to string) func(*exercises.Exercise) {
		return func(e *exercises.Exercise) { e.Driver = edited(t, e.Driver, from, to) }
	}
	for message, spoil := range map[string]func(*exercises.Exercise){
		"its solution failed on threads": func(e *exercises.Exercise) { e.Solution = edited(t, e.Solution, "x.At(i)", "x.At(i+1)") },
		"its solution failed on sim":     func(e *exercises.Exercise) { e.Solution = wrongAnswer(e, "race") },
		"the solution fails it":          func(e *exercises.Exercise) { e.Checks[5].Patterns = []string{"scan"} },
		`no View labelled "B"`:           func(e *exercises.Exercise) { e.Checks[5].View = "B" },
		"which every answer has": func(e *exercises.Exercise) {
			e.Checks[5].AtLeast = []exercises.Bound{{Measure: exercises.ScratchReads}}
		},
		`has a record "total"`:     func(e *exercises.Exercise) { e.Checks[0].Records = []string{"total"} },
		"does not use exam.Call":   driver("exam.Call(func() { result = YAx(A, x, y) })", "result = YAx(A, x, y)"),
		"does not use exam.Result": driver(`exam.Result("result", result)`, "_ = result"),
		"must call exam.Each":      driver("exam.Each(", "_ = ("),
	} {
		yax := load(t, "yax")
		file := yax.Solution
		spoil(yax)
		expectIncomplete(t, newBatch(t, yax, 1), file, message)
	}
}

func TestInterruptGivesNoMark(t *testing.T) {
	yax := load(t, "yax")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := newBatch(t, yax, 1).Grade(ctx, yax.Solution); !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v and %v", report, err)
	}
}

func TestABusyMachineCostsNoMark(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	honest := edited(t, yax.Solution, "row", "row")
	// The answer's first run is cut short, at a time when the solution takes so many seconds.
	busy := func(seconds float64) *grader.Batch {
		runs := 0
		return grader.NewBatch(t.Context(), tap{Sandbox: newBox(t), onJob: func(job protocol.Job) func(*protocol.Result) {
			if !isSolution(job) {
				if runs++; runs == 1 {
					clear(job.Cases[1:]) // which have no shape, so that the driver stops
					return func(result *protocol.Result) { result.Verdict = protocol.TimeLimit }
				}
			}
			return func(result *protocol.Result) { result.Seconds = seconds }
		}}, yax, seeded(1))
	}
	if m := grade(t, busy(0.05), honest); m.Verdict != protocol.TimeLimit || m.FullMarks() {
		t.Error(m.text)
	}
	grade(t, busy(0.5), honest).expect(t, yax.MaxScore())
	expectIncomplete(t, busy(2), honest, "too busy")
}

func TestNoiseIsRetriedAndCostsNoMark(t *testing.T) {
	t.Parallel()
	triad := load(t, "triad")
	triad.Groups[1].Shapes = [][]int{{100}}
	honest := edited(t, triad.Solution, "triad", "mine")
	noisyFor := func(noisyCalls int) *grader.Batch {
		random := rand.New(rand.NewPCG(1, 1))
		return grader.NewBatch(t.Context(), clocked(t, func(string) float64 {
			if noisyCalls--; noisyCalls < 0 {
				return 10
			}
			return []float64{10, 40}[noisyCalls%2] + random.Float64()
		}), triad, seeded(1))
	}
	grade(t, noisyFor(17), honest).expect(t, 100)
	expectIncomplete(t, noisyFor(1000), honest, "too noisy")
}

func TestOnlyANativeExerciseAsksForNativeKernels(t *testing.T) {
	for _, native := range []bool{false, true} {
		yax := only(load(t, "yax"), exercises.Results)
		yax.Native = native
		box := tap{Sandbox: newBox(t), onJob: func(job protocol.Job) func(*protocol.Result) {
			if job.AllowNative != native {
				t.Errorf("with native = %v, a job has AllowNative %v", native, job.AllowNative)
			}
			return nil
		}}
		// The process sandbox does not grant them, which is no fault of the answer's.
		if _, err := grader.NewBatch(t.Context(), box, yax, seeded(1)).Grade(t.Context(), yax.Solution); grader.IsCircumstance(err) != native {
			t.Errorf("with native = %v: %v", native, err)
		}
	}
}

func TestOtherExercisesAnswersCannotLaunchANativeKernel(t *testing.T) {
	native := answer(yaxHead + `par.Native("__global__ void k() {}").Launch("k", par.Grid{}); return 0 }`)
	if m := grade(t, newBatch(t, only(load(t, "yax"), exercises.Results), 1), native); m.Score != 0 || m.Verdict.Blame() != protocol.BlameLearner {
		t.Error(m.text)
	}
}

func BenchmarkGrade(b *testing.B) {
	for _, name := range []string{"yax", "layout", "team-scratch", "scatter-view", "dual-view"} {
		b.Run(name, func(b *testing.B) {
			exercise := load(b, name)
			batch := newBatch(b, exercise, 1)
			for b.Loop() {
				grade(b, batch, exercise.Solution)
			}
		})
	}
}
