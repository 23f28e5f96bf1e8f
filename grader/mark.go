package grader

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"stride/exercises"
	"stride/runtime/protocol"
)

// fault is why a case fails a check. The zero fault is none.
type fault struct {
	text string
	// cause is the likely reason, where it can be recognised.
	cause string
	// secondHand says that another check has the first-hand account, so this one's advice would mislead.
	secondHand bool
}

// judgement is a check's share of points, and the fault of its smallest failing case.
type judgement struct {
	fault
	earned, outOf int
	// wrong is the submission's trial, if its results were wrong.
	wrong *trial
}

// mark judges one check. The report has the checks before it.
func (b *Batch) mark(ctx context.Context, check exercises.Check, p *paper, a *attempt, file protocol.File, report Report) (CheckResult, error) {
	j := judgement{outOf: 1}
	switch unmet := report.unmetNeed(check); {
	case unmet != "":
		j.fault = fault{text: fmt.Sprintf("not checked until %q passes", unmet), secondHand: true}
	case check.Kind == exercises.Speed:
		var err error
		if j, err = b.race(ctx, check, file); err != nil {
			return CheckResult{}, err
		}
	default:
		j = b.judge(check, p, a)
	}

	result := CheckResult{
		Name: check.Name, Hidden: check.Hidden, MaxScore: check.Points, Score: check.Points * j.earned / j.outOf,
		Passed: j.earned == j.outOf, Feedback: j.text, counted: check.Kind.Simulated() && !j.secondHand,
	}
	// One mistake makes many results wrong, and advice on the later ones would point away from it.
	follows := check.Kind == exercises.Results && !check.Hidden && slices.ContainsFunc(report.Checks, func(c CheckResult) bool { return c.Advice != "" })
	if !result.Passed && !j.secondHand && !follows {
		if j.wrong != nil && !check.Hidden {
			j.cause = cmp.Or(b.recognise(j.wrong, a), j.cause)
		}
		result.Advice = cmp.Or(j.cause, check.Advice)
	}
	if check.Hidden {
		result.Withheld, result.Feedback, result.Advice = strings.TrimSpace(result.Feedback+"\n"+result.Advice), "", ""
	}
	return result, nil
}

// unmetNeed names a check that has failed, and that another needs.
func (r Report) unmetNeed(check exercises.Check) string {
	for _, earlier := range r.Checks {
		if !earlier.Passed && slices.Contains(check.Needs, earlier.Name) {
			return earlier.Name
		}
	}
	return ""
}

// judge applies a check to each of its cases, from the smallest up.
func (b *Batch) judge(check exercises.Check, p *paper, a *attempt) (j judgement) {
	trials := p.covered(check)
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.inputBytes, b.inputBytes) })
	failed := map[string]bool{}
	for _, want := range trials {
		got := a.trial(want.space, want.name)
		f := b.findFault(check, want, got, a)
		failed[want.name] = failed[want.name] || f.text != ""
		// A case that did not run is blamed only if none that ran can be.
		if f.text != "" && (j.text == "" || j.secondHand && !f.secondHand) {
			j.fault, j.wrong = f, nil
			if got != nil {
				j.text = want.title() + ": " + f.text
			}
			if check.Kind == exercises.Results && got != nil && got.finished {
				j.wrong = got
			}
		}
	}
	if finding := a.finding(); check.Kind == exercises.Clean && finding != "" {
		j.fault = fault{text: finding}
	}

	if j.outOf = 1; check.Partial {
		j.outOf = len(failed)
		for _, failed := range failed {
			if !failed {
				j.earned++
			}
		}
	} else if j.text == "" {
		j.earned = 1
	}
	return j
}

func (t *trial) title() string {
	if t.space == protocol.Threads {
		return t.name
	}
	return fmt.Sprintf("%s, on %s", t.name, t.space)
}

func (b *Batch) findFault(check exercises.Check, want, got *trial, a *attempt) fault {
	switch {
	case got == nil:
		return fault{text: "not checked, since " + cmp.Or(a.excuse, "an earlier case did not finish"), secondHand: true}
	case !got.finished:
		f := fault{text: describeEnding(got.ending), secondHand: check.Kind != exercises.Results && check.Kind != exercises.Speed}
		// The report's own diagnostics come from neither of these.
		if told := learnerDiagnostics(got.diagnostics, b.driver().Name); len(told) > 0 && (check.Hidden || check.Kind == exercises.Speed) {
			f.cause = told[0].String()
		}
		return f
	case check.Kind == exercises.Unchanged:
		return changedInput(check.Records, want, got)
	}
	// Whatever is counted must have given the right results, or a launch for show would earn the points.
	f := wrongResult(check.Records, b.exercise.Tolerance, want, got)
	if f.text != "" || check.Kind == exercises.Results {
		f.secondHand = check.Kind == exercises.Structure || check.Kind == exercises.Cost
		return f
	}
	return fault{text: wrongStructure(check, want, got)}
}

// finding is the first mistake that the simulated GPU found, without its cure, which the diagnostics have.
func (a *attempt) finding() string {
	for _, run := range a.runs {
		if run.result.Verdict != protocol.Flawed {
			continue
		}
		text := describeEnding(protocol.Flawed)
		for _, d := range run.result.Diagnostics[:min(1, len(run.result.Diagnostics))] {
			text, _, _ = strings.Cut(d.Message, "; ")
		}
		if first := slices.IndexFunc(run.trials, func(t *trial) bool { return t.flawed }); first >= 0 {
			return run.trials[first].title() + ": " + text
		}
		return text
	}
	return ""
}

func describeEnding(verdict protocol.Verdict) string {
	switch verdict {
	case protocol.Rejected:
		return "a kernel was refused"
	case protocol.Panicked:
		return "the program panicked"
	case protocol.Flawed:
		return "the simulated GPU found a mistake"
	case protocol.TimeLimit:
		return "the program ran out of time"
	case protocol.MemoryLimit:
		return "the program ran out of memory"
	case protocol.OutputLimit:
		return "the program printed too much, or made too many launches"
	case protocol.StackLimit:
		return "the program's calls were nested too deeply"
	default:
		return "the program did not finish"
	}
}
