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
	// sequel is the hidden questions that follow in the same runner, which saves starting another.
	sequel []question
	// stretch multiplies the time limit, if it is set.
	stretch int
}

// question is a case of a group.
type question struct {
	protocol.Case
	group string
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

// questions are a group's cases, if any check needs them on a space.
func (p *paper) questions(group exercises.Group, space protocol.Space) (questions []question) {
	var needed, peak bool
	for _, check := range p.checks {
		if covers(check, space, group.Name) {
			needed = true
			peak = peak || slices.ContainsFunc(check.Bounds(), func(b exercises.Bound) bool { return b.Measure == exercises.MemoryPeak })
		}
	}
	if !needed {
		return nil
	}
	for _, c := range group.Cases() {
		c.ExactPeak = peak
		questions = append(questions, question{c, group.Name})
	}
	return questions
}

// covers is false for a speed check, which runs its own cases.
func covers(check exercises.Check, space protocol.Space, group string) bool {
	return check.Kind != exercises.Speed && slices.Contains(check.Spaces, space) && slices.Contains(check.Cases, group)
}

func (p *paper) hidden() bool { return len(p.checks) > 0 && p.checks[0].Hidden }

// covered lists the solution's trials that a check judges.
func (p *paper) covered(check exercises.Check) (trials []*trial) {
	for _, s := range p.sittings {
		for _, q := range s.questions {
			if covers(check, s.space, q.group) {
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
		s.stretch = maxStretch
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
