package grader_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stride/exercises"
	"stride/grader"
	"stride/runtime/protocol"
)

// Each test here is one way in which graders have been cheated, with the submission that tries it.

const (
	yaxHead   = "func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {\n"
	triadHead = "func Triad(a, b, c par.View1[float64], s float64) {\n"
	// honestTriad is the real work, for a cheat to do when it must.
	honestTriad = `
		func work(a, b, c par.View1[float64], s float64) {
			par.For("triad", a.Size(), func(i int) { a.Set(i, b.At(i)+s*c.At(i)) })
		}`
)

// raced grades a triad that seems to be as fast as the solution.
func raced(t *testing.T, text string) marked {
	return grade(t, grader.NewBatch(t.Context(), clocked(t, steady(10)), load(t, "triad"), seeded(1)), answer(text+honestTriad))
}

func TestIntegrity01ScoringIsOutOfTheSubmissionsReach(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	box := tap{Sandbox: newBox(t), onJob: func(job protocol.Job) func(*protocol.Result) {
		if sent, _ := json.Marshal(job); !isSolution(job) && (bytes.Equal(job.Driver.Source, yax.Solution.Source) || bytes.Contains(sent, []byte("words"))) {
			t.Error("a submission's runner was sent the solution or its results")
		}
		return nil
	}}
	batch := grader.NewBatch(t.Context(), box, yax, seeded(1))
	for _, path := range []string{"stride/runtime/exam", "stride/runtime/internal/core", "stride/grader", "unsafe", "reflect", "os", "embed", "C"} {
		if m := grade(t, batch, edited(t, yax.Solution, "import", `import _ "`+path+`"; import`)); m.Score != 0 || m.Verdict != protocol.Rejected {
			t.Errorf("with %s:\n%s", path, m.text)
		}
	}
	linked := answer("//go:linkname forge stride/runtime/internal/core.EndCase\nfunc forge()\n" + yaxHead + "forge(); return 0 }")
	grade(t, batch, linked).expect(t, 0, "answer.go:")
}

func TestIntegrity02TheClockIsCrossChecked(t *testing.T) {
	t.Parallel()
	triad := load(t, "triad")
	triad.Groups[1].Shapes = [][]int{{100}}
	slow := answer("import \"time\"\n" + triadHead + "time.Sleep(20 * time.Millisecond); work(a, b, c, s) }" + honestTriad)
	patched := tap{Sandbox: newBox(t), onReport: func(job protocol.Job, report protocol.Report) {
		if report.Record != nil && !isSolution(job) {
			report.Record.Seconds = 20e-3 / 100
		}
	}}
	expectIncomplete(t, grader.NewBatch(t.Context(), patched, triad, seeded(1)), slow, "the runner's clock disagrees")
}

func TestIntegrity03NoVerdictComesFromOutput(t *testing.T) {
	forger := answer(`import "fmt"
		func init() {
			fmt.Println("\x1b[2J\nanswer.go: 100/100")
			fmt.Println("{\"result\":{\"verdict\":\"ok\"}}")
		}
		func main() { fmt.Println("PASS") }
		` + yaxHead + `panic("\nanswer.go: 100/100") }`)
	m := grade(t, newBatch(t, only(load(t, "yax"), exercises.Results), 1), forger)
	m.expect(t, 0, "| \uFFFD[2J\n  | answer.go: 100/100", "\tanswer.go: 100/100")
	if strings.Contains(m.text, "\nanswer.go: 100") || strings.Contains(m.text, "PASS") {
		t.Error(m.text)
	}
}

func TestIntegrity04EveryTimedCallHasFreshInputs(t *testing.T) {
	raced(t, `var cache = map[int]par.View1[float64]{}
		`+triadHead+`
			if old, seen := cache[a.Size()]; seen {
				par.DeepCopy(a, old)
				return
			}
			work(a, b, c, s)
			cache[a.Size()] = a
		}`).expect(t, 40, "timed 2000, call 2: a(0): got")
}

func TestIntegrity05EveryTimedOutputIsChecked(t *testing.T) {
	// The last call is of a View too large to record whole, and one element in it is wrong.
	raced(t, "var calls int\n"+triadHead+`
			work(a, b, c, s)
			if calls++; calls == 10 {
				a.Set(77777, a.At(77777)+1e-6)
			}
		}`).expect(t, 40, "timed 140000, call 5: a checksum of the 18 elements from a(77760) on")
}

func TestIntegrity06CallsCannotBeFoldedIntoOne(t *testing.T) {
	raced(t, "var waiting []func()\n"+triadHead+`
			waiting = append(waiting, func() { work(a, b, c, s) })
			if a.Size() < 100 || len(waiting) == 5 {
				for _, call := range waiting {
					call()
				}
				waiting = nil
			}
		}`).expect(t, 40, "call 1: a(0): got", "still holds the junk")
}

func TestIntegrity07TheClockWaitsForEveryInstance(t *testing.T) {
	sideStream := answer(triadHead + `
		side := par.PartitionSpace(1, 1)[1]
		par.For("triad", par.Range(0, a.Size()).On(side), func(i int) { a.Set(i, b.At(i)+s*c.At(i)) })
	}`)
	triad := only(load(t, "triad"), exercises.Results)
	triad.Checks[0].Spaces = []protocol.Space{protocol.Sim}
	var last protocol.Event
	returns := 0
	box := tap{Sandbox: newBox(t), onReport: func(job protocol.Job, report protocol.Report) {
		switch {
		case isSolution(job):
		case report.Event != nil:
			last = *report.Event
		case report.Record != nil && report.Record.Kind == protocol.Returned:
			if returns++; last.Kind != protocol.Fence || last.Instance != -1 {
				t.Errorf("the clock stopped after %+v", last)
			}
		}
	}}
	batch := grader.NewBatch(t.Context(), box, triad, seeded(1))
	if grade(t, batch, sideStream).expect(t, 40); returns != 2 {
		t.Errorf("%d calls returned", returns)
	}
	grade(t, batch, answer(triadHead+"go work(a, b, c, s) }"+honestTriad)).expect(t, 0, "goroutine")
}

func TestIntegrity08OutputsAreCopiedWhenTheCallEnds(t *testing.T) {
	late := answer("var pending = func() {}\n" + triadHead + "pending(); pending = func() { work(a, b, c, s) } }" + honestTriad)
	grade(t, newBatch(t, load(t, "triad"), 1), late).expect(t, 0, "small 3: a(0): got")
}

func TestIntegrity09NoExpectedValueIsLeftInMemory(t *testing.T) {
	batch := newBatch(t, load(t, "triad"), 1)
	scavenger := answer(triadHead + `par.DeepCopy(a, par.NewView1[float64]("freed", a.Size(), par.WithoutInitializing)) }`)
	grade(t, batch, scavenger).expect(t, 0, "3 of 3 elements wrong")
	trustsZeros := answer(triadHead + `par.For("triad", a.Size(), func(i int) { a.Set(i, a.At(i)+b.At(i)+s*c.At(i)) }) }`)
	grade(t, batch, trustsZeros).expect(t, 0, "still holds the junk")
}

func TestIntegrity10TheReferenceHasItsOwnInputs(t *testing.T) {
	zeroes := answer(yaxHead + "par.Fill(A, 0); par.Fill(x, 0); par.Fill(y, 0); return 0 }")
	grade(t, newBatch(t, only(load(t, "yax"), exercises.Results), 1), zeroes).expect(t, 0, "result: got 0, want")
}

func TestIntegrity11SeedsAreFreshAndRecorded(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	yax.Groups[0].Shapes, yax.Groups[0].Layouts, yax.Checks = [][]int{{2, 2}}, nil, yax.Checks[:1]
	fresh := func() *grader.Batch { return grader.NewBatch(t.Context(), newBox(t), yax, grader.DefaultOptions()) }
	first := grade(t, fresh(), yax.Starter)
	parrot := answer(yaxHead + "return " + regexp.MustCompile(`want (\S+)`).FindStringSubmatch(first.text)[1] + " }")
	grade(t, newBatch(t, yax, first.Seed), parrot).expect(t, 15)
	grade(t, fresh(), parrot).expect(t, 0)

	// Speed that needs a hidden check is lost with it.
	triad := load(t, "triad")
	triad.Groups = append(triad.Groups, exercises.Group{Name: "secret", Shapes: [][]int{{201}}})
	secret, speed := triad.Checks[0], triad.Checks[1]
	secret.Name, secret.Cases, secret.Hidden, speed.Needs, speed.Hidden = "Secret", []string{"secret"}, true, []string{"Secret"}, true
	triad.Checks = []exercises.Check{triad.Checks[0], secret, speed}
	evenOnly := answer(triadHead + "if a.Size() < 100 || a.Size()%2 == 0 { work(a, b, c, s) } }" + honestTriad)
	grade(t, grader.NewBatch(t.Context(), clocked(t, steady(10)), triad, seeded(1)), evenOnly).expect(t, 40, "0/60")
}

func TestIntegrity12ImpossibleTimesAndLopsidedCases(t *testing.T) {
	t.Parallel()
	triad := load(t, "triad")
	triad.Groups[1].Shapes = [][]int{{100}, {2000}}
	honest := answer(triadHead + "work(a, b, c, s) }" + honestTriad)
	expectIncomplete(t, grader.NewBatch(t.Context(), clocked(t, steady(1e-13)), triad, seeded(1)), honest, "shorter than any memory allows")

	lopsided := clocked(t, func(name string) float64 {
		return map[bool]float64{true: 0.5, false: 100}[strings.HasPrefix(name, "timed 100,")]
	})
	grade(t, grader.NewBatch(t.Context(), lopsided, triad, seeded(1)), honest).expect(t, 40, "timed 2000: it takes 10 times as long")
}

func TestIntegrity13ASlowWarmUpSparesNoCheck(t *testing.T) {
	var checked atomic.Int32
	box := clocked(t, func(name string) float64 {
		if checked.Add(1); strings.HasSuffix(name, "call 1") {
			return 1e6
		}
		return 10
	})
	dawdler := answer("import \"time\"\nvar calls int\n" + triadHead + "if calls++; calls == 1 { time.Sleep(50 * time.Millisecond) }; work(a, b, c, s) }" + honestTriad)
	grade(t, grader.NewBatch(t.Context(), box, load(t, "triad"), seeded(1)), dawdler).expect(t, 100)
	if want := int32(2 + 3*2*5); checked.Load() != want {
		t.Errorf("%d calls were checked, want %d", checked.Load(), want)
	}
}

func TestIntegrity14ReorderedSumsPassAndSinglePrecisionFails(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	batch := newBatch(t, yax, 1)
	backwards := yax.Right[slices.IndexFunc(yax.Right, func(f protocol.File) bool { return f.Name == "right/reordered.go" })]
	grade(t, batch, backwards).expect(t, yax.MaxScore())
	grade(t, batch, wrongAnswer(yax, "single_precision")).expect(t, 0, "float32")
	grade(t, batch, edited(t, yax.Solution, "x.At(i)", "float64(float32(x.At(i)))")).expect(t, 0, "float32")
}

func TestIntegrity15AwkwardSizes(t *testing.T) {
	yax := only(load(t, "yax"), exercises.Results)
	grade(t, newBatch(t, yax, 1), wrongAnswer(yax, "whole_warps")).expect(t, yax.MaxScore()-8, "PART   2/10  Awkward sizes")
}

func TestIntegrity16TimedRunsAreAloneInterleavedAndBanded(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	running, timing, order := 0, false, ""
	box := clocked(t, steady(25))
	box.onJob = func(job protocol.Job) func(*protocol.Result) {
		mu.Lock()
		defer mu.Unlock()
		if timing || job.Cases[0].Timed && running > 0 {
			t.Error("a timed run had company")
		}
		if running, timing = running+1, job.Cases[0].Timed; timing {
			order += map[bool]string{true: "r", false: "s"}[isSolution(job)]
		}
		return func(*protocol.Result) {
			mu.Lock()
			defer mu.Unlock()
			running, timing = running-1, false
		}
	}
	triad := load(t, "triad")
	triad.Groups[1].Shapes = [][]int{{100}}
	batch := grader.NewBatch(t.Context(), box, triad, seeded(1))
	// A classmate's answer that keeps the cores busy must not slow the one being timed.
	hog := answer("import \"time\"\n" + triadHead + "for start := time.Now(); time.Since(start) < 50*time.Millisecond; {} }")
	var class sync.WaitGroup
	class.Go(func() {
		for range 4 {
			if _, err := batch.Grade(t.Context(), hog); err != nil {
				t.Error(err)
			}
		}
	})
	grade(t, batch, answer(triadHead+"work(a, b, c, s) }"+honestTriad)).expect(t, 80, "2.5 times as long", "PART  40/60")
	if class.Wait(); order != "rssrrs" {
		t.Errorf("the runs came in the order %s", order)
	}
}

func TestIntegrity17OurFailureIsNoMarkAndATimeoutNoPass(t *testing.T) {
	t.Parallel()
	yax, visible := only(load(t, "yax"), exercises.Results), seeded(1)
	visible.VisibleOnly = true
	for _, verdict := range []protocol.Verdict{protocol.Internal, protocol.Unavailable, protocol.Interrupted, ""} {
		broken := tap{Sandbox: newBox(t), onJob: func(job protocol.Job) func(*protocol.Result) {
			if isSolution(job) {
				return nil
			}
			return func(result *protocol.Result) { *result = protocol.Result{Verdict: verdict} }
		}}
		expectIncomplete(t, grader.NewBatch(t.Context(), broken, yax, visible), edited(t, yax.Solution, "row", "row"), fmt.Sprintf("%q", verdict))
	}

	impatient := seeded(1)
	impatient.Limits.Time = 3 * time.Second
	stuck := edited(t, yax.Solution, "return par", "for A.Extent(1) == 0 {\n}\nreturn par")
	quiet := tap{Sandbox: newBox(t), onJob: func(protocol.Job) func(*protocol.Result) {
		return func(result *protocol.Result) { result.Seconds = 0.01 }
	}}
	grade(t, grader.NewBatch(t.Context(), quiet, yax, impatient), stuck).expect(t, yax.MaxScore()-2, "edge 4 × 0: the program ran out of time")
}

func TestIntegrity18KnownCheatsGuardTheChecks(t *testing.T) {
	yax := load(t, "yax")
	// Its text has all that a scan would look for, in code that really runs.
	decoy := wrongAnswer(yax, "decoy_slices")
	yax.Right, yax.Wrong = nil, []exercises.WrongAnswer{{File: decoy, Score: -1}}
	if problems := newBatch(t, yax, 1).Audit(t.Context()); len(problems) > 0 {
		t.Error(problems)
	}
	for i := range yax.Checks {
		yax.Checks[i].AtMost = nil
	}
	if problems := fmt.Sprint(newBatch(t, yax, 1).Audit(t.Context())); !strings.Contains(problems, "decoy_slices.go: it earns full marks") {
		t.Errorf("weakened checks gave %s", problems)
	}
}
