package grader

import (
	"context"
	"errors"
	"math"
	"slices"

	"stride/exercises"
	"stride/runtime/protocol"
)

// The bounds on what one submission may cost.
const (
	maxTimeouts = 2
	maxRestarts = 8
)

// candidate is a submission that is sitting a batch's papers.
type candidate struct {
	*Batch
	file protocol.File
	// timedOut has the groups that need not hang on a second space.
	timedOut []string
	// excuse is why nothing more will run.
	excuse string
	// ahead has the hidden runs that were sequels to visible ones.
	ahead []*transcript
}

// sit runs a paper's cases. After a panic or a limit it goes on in a fresh
// runner, so that one mistake does not cost the marks of the cases behind it.
func (c *candidate) sit(ctx context.Context, p *paper, earlier []CheckResult, later ...*paper) (*attempt, error) {
	a := new(attempt)
	for _, s := range p.sittings {
		s.sequel = c.sequelTo(s, later)
		for range 1 + maxRestarts {
			open := c.openChecks(p, a, earlier)
			s.questions = slices.DeleteFunc(slices.Clone(s.questions), func(q question) bool {
				return a.trial(s.space, q.Name) != nil || slices.Contains(c.timedOut, q.group) ||
					!slices.ContainsFunc(open, func(check exercises.Check) bool { return covers(check, s.space, q.group) })
			})
			if len(s.questions) == 0 {
				break
			}
			t, err := c.runOrRecall(ctx, s)
			if t != nil && t.result.Verdict == protocol.TimeLimit {
				t, err = c.appeal(ctx, sitting{space: s.space, questions: s.questions}, t)
			}
			if err != nil {
				return nil, conceal(err, p.hidden())
			} else if t == nil {
				break
			}
			a.runs, s.sequel = append(a.runs, t), nil
			c.noteEnding(t, s.questions)
		}
	}
	a.excuse = c.excuse
	return a, nil
}

// sequelTo gives no questions on the simulated GPU, whose findings tell of a whole run, or where native code could read them in advance.
func (c *candidate) sequelTo(s sitting, later []*paper) []question {
	for _, p := range later {
		for _, next := range p.sittings {
			if next.space == s.space && s.space != protocol.Sim && !c.exercise.Native {
				return next.questions
			}
		}
	}
	return nil
}

// runOrRecall gives no transcript once there is an excuse.
func (c *candidate) runOrRecall(ctx context.Context, s sitting) (*transcript, error) {
	for i, t := range c.ahead {
		if t.space == s.space {
			c.ahead = slices.Delete(c.ahead, i, i+1)
			// It serves only if the same questions are still to be asked.
			if len(t.trials) <= len(s.questions) && slices.EqualFunc(t.trials, s.questions[:len(t.trials)], func(t *trial, q question) bool { return t.name == q.Name }) {
				return t, nil
			}
			break
		}
	}
	if c.excuse != "" {
		return nil, nil
	}
	t, err := c.runShared(ctx, c.file, s)
	if err == nil && t.sequel != nil {
		c.ahead, t.sequel = append(c.ahead, t.sequel), nil
	}
	return t, err
}

// openChecks are those whose marks are not yet settled. Until a run has been cut short, that is all whose needs
// were met by an earlier paper: what the simulated GPU finds in a wrong answer is worth telling, marks or none.
func (c *candidate) openChecks(p *paper, a *attempt, earlier []CheckResult) (open []exercises.Check) {
	cutShort := slices.ContainsFunc(a.runs, func(t *transcript) bool { return t.current() != nil && !t.current().finished }) && c.ready() == nil
	standing := Report{Checks: slices.Clone(earlier)}
	for _, check := range p.checks {
		barred := standing.unmetNeed(check) != ""
		failed := cutShort && slices.ContainsFunc(p.covered(check), func(want *trial) bool {
			got := a.trial(want.space, want.name)
			return got != nil && c.findFault(check, want, got, a).text != ""
		})
		if !barred && (!failed || check.Partial) {
			open = append(open, check)
		}
		standing.Checks = append(standing.Checks, CheckResult{Name: check.Name, Passed: !barred && !failed})
	}
	return open
}

func (c *candidate) noteEnding(t *transcript, asked []question) {
	switch {
	case len(t.trials) == 0:
		c.excuse = "the program did not run"
	case t.result.Verdict == protocol.TimeLimit:
		if c.timedOut = append(c.timedOut, asked[min(len(t.trials), len(asked))-1].group); len(c.timedOut) == maxTimeouts {
			c.excuse = "the program kept running out of time"
		}
	}
}

var errBusy = errors.New("the machine is too busy, or the time limit too short, to tell a slow answer from a right one")

// An answer may take leeway times as long as the solution, even where that stretches the time limit, up to maxStretch times.
const leeway, maxStretch = 50, 12

// appeal keeps a slow or busy machine from costing marks. It times the solution straight
// after a submission has run out of time, and gives that a longer run if it had too little leeway.
func (c *candidate) appeal(ctx context.Context, s sitting, timedOut *transcript) (*transcript, error) {
	if c.exercise.Recording != nil {
		return timedOut, nil
	}
	s.stretch = maxStretch
	control, err := c.runShared(ctx, c.exercise.Solution, s)
	if err != nil {
		return nil, err
	}
	switch s.stretch = c.stretchFor(control, leeway); {
	case control.result.Verdict != protocol.OK || s.stretch > maxStretch:
		return nil, errBusy
	case s.stretch > 1:
		return c.runShared(ctx, c.file, s)
	}
	return timedOut, nil
}

// stretchFor is how many time limits a run would need that took so many times as long as the solution's.
func (b *Batch) stretchFor(solution *transcript, times float64) int {
	return int(math.Ceil((solution.result.Seconds - solution.result.CompileSeconds) * times / b.options.Limits.Time.Seconds()))
}
