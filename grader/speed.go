package grader

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"stride/exercises"
	"stride/grader/compare"
	"stride/grader/results"
	"stride/runtime/protocol"
	"stride/sandbox"
)

const (
	// A round runs the solution and the submission once each, with so many timed calls of every case after one to warm up.
	timedCalls = 4
	// A heat is the rounds that are judged together. A noisy one is thrown away and run again.
	roundsInHeat = 3
	maxHeats     = 4
	// fastestMemory is in bytes a second, and beyond any cache of any machine.
	fastestMemory = 1e14
	// clockSlack is how many seconds a report may take to reach us on a quiet machine.
	clockSlack = 2e-3
)

var errNoisy = errors.New("the machine was too noisy to time the answer, in several tries; grade it again on a quieter one")

// lap is one case's times on both sides, in seconds.
type lap struct {
	name                 string
	solution, submission results.Values
	// observed is the submission's time by our own clock, and floor the least in which its inputs could be read.
	observed results.Values
	floor    float64
}

// race judges a speed check, by its slowest case. Every call has inputs of its own, and its results are checked.
func (b *Batch) race(ctx context.Context, check exercises.Check, file protocol.File) (judgement, error) {
	b.turns.Lock()
	defer b.turns.Unlock()
	// Both sides must meet the same machine.
	if host, ok := b.box.(sandbox.Host); ok {
		site, err := host.Reserve(ctx, sandbox.Need{Spaces: check.Spaces[:1], Alone: true}, nil)
		if errors.As(err, new(sandbox.Absence)) {
			return judgement{}, unavailable{err}
		} else if err != nil {
			return judgement{}, err
		}
		defer site.Release()
		b = b.On(site)
	}
	var cases []protocol.Case
	for _, name := range check.Cases {
		group, _ := b.exercise.Group(name) // the loader has checked
		cases = append(cases, group.Cases()...)
	}
	doubt := errNoisy
	for heat := range maxHeats {
		laps := make([]lap, len(cases))
		for round := heat * roundsInHeat; round < (heat+1)*roundsInHeat; round++ {
			if f, err := b.runRound(ctx, check, file, cases, round, laps); f.text != "" || err != nil {
				return judgement{fault: f, outOf: 1}, err
			}
		}
		var j judgement
		if j, doubt = judgeLaps(laps, check.Within); doubt == nil {
			return j, nil
		}
	}
	return judgement{}, doubt
}

// runRound adds to the laps, unless the submission is at fault.
func (b *Batch) runRound(ctx context.Context, check exercises.Check, file protocol.File, cases []protocol.Case, round int, laps []lap) (fault, error) {
	const calls = 1 + timedCalls
	s := sitting{space: check.Spaces[0], stretch: maxStretch}
	for _, c := range cases {
		for call := range calls {
			repeat := c
			repeat.Timed = true
			repeat.Name = fmt.Sprintf("%s, call %d", c.Name, 1+round*calls+call)
			s.questions = append(s.questions, question{Case: repeat})
		}
	}
	// Who goes first alternates, so that drift favours neither.
	var runs [2]*transcript
	for turn := range runs {
		side := (round + turn) % len(runs)
		job := b.job([]protocol.File{b.exercise.Solution, file}[side], s)
		job.Timed = true
		var err error
		if runs[side], err = b.run(ctx, job, s); err != nil {
			return fault{}, conceal(err, check.Hidden)
		}
	}
	want, got := runs[0], runs[1]
	if err := errors.Join(want.incomplete(s), validateCheck(check, want.trials)); err != nil {
		return fault{}, conceal(fmt.Errorf("the solution failed: %w", err), check.Hidden)
	}
	switch {
	case want.current().interpreted && !s.space.NeedsGPU():
		return fault{}, unavailable{errors.New("there is no C compiler, and interpreted kernels are not timed")}
	case got.result.Verdict == protocol.TimeLimit && b.stretchFor(want, 2*slices.Max(check.Within)) > maxStretch:
		return fault{}, errBusy
	}
	a := &attempt{runs: []*transcript{got}}
	for i, model := range want.trials {
		trial := a.trial(s.space, model.name)
		if f := b.findFault(check, model, trial, a); f.text != "" {
			return fault{text: model.title() + ": " + f.text, cause: f.cause}, nil
		}
		if l := &laps[i/calls]; i%calls > 0 {
			l.name, l.floor = cases[i/calls].Name, float64(model.inputBytes)/fastestMemory
			l.solution, l.submission, l.observed = append(l.solution, model.seconds), append(l.submission, trial.seconds), append(l.observed, trial.observed)
		}
	}
	return fault{}, nil
}

// judgeLaps gives the steps of within that every case is inside. Its error is why the times prove nothing.
func judgeLaps(laps []lap, within []float64) (judgement, error) {
	j := judgement{earned: len(within), outOf: len(within)}
	for _, l := range laps {
		for _, values := range []results.Values{l.solution, l.submission, l.observed} {
			slices.Sort(values)
		}
		claimed := l.submission.Median()
		switch {
		case slices.ContainsFunc(l.submission, func(seconds float64) bool { return !(seconds > l.floor) || math.IsInf(seconds, 0) }):
			return j, errors.New("a time is shorter than any memory allows, so the clock cannot be trusted")
		case l.observed.Median() > 2*claimed+clockSlack:
			return j, fmt.Errorf("the runner's clock disagrees with the grader's: %w", errNoisy)
		}
		earned, err := l.steps(within)
		if err != nil {
			return j, err
		}
		if earned < j.earned {
			j.earned = earned
			j.text = fmt.Sprintf("%s: it takes %s times as long as the solution, want at most %g", l.name, amount(claimed/l.solution.Median()), within[0])
		}
	}
	return j, nil
}

// steps counts the ratios that the submission is not shown to be past, so that doubt goes to the student.
func (l lap) steps(within []float64) (int, error) {
	for i, ratio := range within {
		report, err := compare.Compare(timings(l.solution, ratio), timings(l.submission, 1), compare.Options{MinChange: compare.DefaultMinChange})
		if err != nil {
			return 0, err
		}
		switch report.Tests[0].Verdict {
		case compare.Regressed:
		case compare.Improved, compare.Unchanged:
			return len(within) - i, nil
		default:
			return 0, errNoisy
		}
	}
	return 0, nil
}

func timings(seconds results.Values, factor float64) compare.Case {
	test := &results.Test{Name: "call"}
	for _, s := range seconds {
		test.Repeats = append(test.Repeats, results.Repeat{Iterations: 1, Figures: map[string]float64{results.RealTime: s * factor}})
	}
	return compare.NewCase([]*results.File{{Tests: []*results.Test{test}}})
}
