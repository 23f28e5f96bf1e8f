package grader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"stride/exercises"
	"stride/runtime/protocol"
)

// paper is the visible checks, or the hidden ones, with what must run to judge them.
type paper struct {
	checks   []exercises.Check
	sittings []sitting
	// reference is the solution's attempt. It is set once the batch is ready.
	reference *attempt
}

// sitting is the cases that run on one space, in one runner if all goes well.
type sitting struct {
	space     protocol.Space
	questions []question
}

// question is a case of a group.
type question struct {
	protocol.Case
	group string
	// partial says that it may earn points even if another of its group has failed.
	partial bool
}

func newPaper(exercise *exercises.Exercise, checks []exercises.Check, required []protocol.Space) *paper {
	p := &paper{checks: slices.Clone(checks)}
	for i, check := range p.checks {
		if check.Kind == exercises.Results {
			p.checks[i].Spaces = slices.Concat(check.Spaces, required)
		}
		p.checks[i].Spaces = slices.DeleteFunc(protocol.Spaces(), func(s protocol.Space) bool { return !slices.Contains(p.checks[i].Spaces, s) })
	}
	for _, space := range protocol.Spaces() {
		s := sitting{space: space}
		for _, group := range exercise.Groups {
			s.questions = append(s.questions, p.questions(group, space)...)
		}
		if len(s.questions) > 0 {
			p.sittings = append(p.sittings, s)
		}
	}
	return p
}

// questions are a group's cases, if any check needs them on a space. Speed checks run their own.
func (p *paper) questions(group exercises.Group, space protocol.Space) (questions []question) {
	var needed, partial, peak bool
	for _, check := range p.checks {
		if check.Kind != exercises.Speed && slices.Contains(check.Cases, group.Name) && slices.Contains(check.Spaces, space) {
			needed, partial = true, partial || check.Partial
			peak = peak || slices.ContainsFunc(check.Bounds(), func(b exercises.Bound) bool { return b.Measure == exercises.MemoryPeak })
		}
	}
	if !needed {
		return nil
	}
	for _, c := range group.Cases() {
		c.ExactPeak = peak
		questions = append(questions, question{c, group.Name, partial})
	}
	return questions
}

func (p *paper) hidden() bool { return len(p.checks) > 0 && p.checks[0].Hidden }

// covered lists the solution's trials that a check judges.
func (p *paper) covered(check exercises.Check) (trials []*trial) {
	for _, s := range p.sittings {
		for _, q := range s.questions {
			if slices.Contains(check.Spaces, s.space) && slices.Contains(check.Cases, q.group) {
				trials = append(trials, p.reference.trial(s.space, q.Name))
			}
		}
	}
	return trials
}

// sitSolution sets a paper's reference, or says what is wrong with the exercise.
func (b *Batch) sitSolution(ctx context.Context, p *paper) error {
	p.reference = new(attempt)
	for _, s := range p.sittings {
		t, err := b.runShared(ctx, b.exercise.Solution, s)
		if errors.As(err, new(unavailable)) || ctx.Err() != nil {
			return err
		}
		if err == nil {
			err = t.incomplete(s)
		}
		if err != nil {
			return fmt.Errorf("its solution failed on %s: %w", s.space, err)
		}
		p.reference.runs = append(p.reference.runs, t)
	}
	return b.validate(p)
}

// The bounds on what one submission may cost.
const (
	maxTimeouts = 2
	maxRestarts = 8
)

// candidate is a submission that is sitting a batch's papers.
type candidate struct {
	*Batch
	file     protocol.File
	timeouts int
	// timedOut has the groups that need not hang on a second space.
	timedOut []string
	// excuse is why nothing more will run.
	excuse string
}

// sit runs a paper's cases. After a panic or a limit it goes on in a fresh
// runner, so that one mistake does not cost the marks of the cases behind it.
func (c *candidate) sit(ctx context.Context, p *paper) (*attempt, error) {
	a := new(attempt)
	for _, s := range p.sittings {
		s.questions = slices.DeleteFunc(slices.Clone(s.questions), func(q question) bool { return slices.Contains(c.timedOut, q.group) })
		for restarts := 0; len(s.questions) > 0 && c.excuse == "" && restarts <= maxRestarts; restarts++ {
			t, err := c.runShared(ctx, c.file, s)
			if err == nil && t.result.Verdict == protocol.TimeLimit {
				err = c.blameMachine(ctx, s)
			}
			if err != nil {
				return nil, conceal(err, p.hidden())
			}
			a.runs = append(a.runs, t)
			s.questions = c.remaining(s.questions, t)
		}
	}
	a.excuse = c.excuse
	return a, nil
}

// remaining gives the questions that are still worth asking after a run.
func (c *candidate) remaining(asked []question, t *transcript) []question {
	if len(t.trials) == 0 {
		c.excuse = "the program did not run"
		return nil
	}
	reached := min(len(t.trials), len(asked))
	last, rest := asked[reached-1], asked[reached:]
	timedOut := t.result.Verdict == protocol.TimeLimit
	if timedOut {
		c.timedOut = append(c.timedOut, last.group)
		if c.timeouts++; c.timeouts == maxTimeouts {
			c.excuse = "the program kept running out of time"
		}
	}
	if t.current().finished || last.partial && !timedOut {
		return rest
	}
	return slices.DeleteFunc(rest, func(q question) bool { return q.group == last.group })
}

var errBusy = errors.New("the machine is too busy, or the time limit too short, to tell a slow answer from a right one")

// blameMachine runs the solution straight after a submission has run out of time. Unless that has time to spare, nothing is proved.
func (c *candidate) blameMachine(ctx context.Context, s sitting) error {
	if c.exercise.Recording != nil {
		return nil
	}
	control, err := c.runShared(ctx, c.exercise.Solution, s)
	if err != nil {
		return err
	}
	if !c.hasHeadroom(control) {
		return errBusy
	}
	return nil
}

func (b *Batch) hasHeadroom(solution *transcript) bool {
	const headroom = 4
	r := solution.result
	return r.Verdict == protocol.OK && (r.Seconds-r.CompileSeconds)*headroom <= b.options.Limits.Time.Seconds()
}
