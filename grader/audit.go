package grader

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"stride/exercises"
	"stride/runtime/protocol"
)

// Audit proves an exercise on the batch's seed: its solution and right answers earn full
// marks, and its starter and wrong answers do not. It returns what is amiss, each with its file.
func (b *Batch) Audit(ctx context.Context) []error {
	e := b.exercise
	if err := b.Err(); err != nil {
		return []error{fmt.Errorf("%s/%s: %w", e.Name, exercises.SolutionName, Reveal(err))}
	}
	starter := protocol.File{Name: exercises.StarterName, Source: e.Starter.Source}
	var right []protocol.File
	if e.Recording == nil {
		right = append([]protocol.File{e.Solution}, e.Right...)
	}
	wrong := append([]exercises.WrongAnswer{{File: starter, Score: -1}}, e.Wrong...)

	problems := make([]error, len(right)+len(wrong))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	try := func(slot int, file protocol.File, amiss func(Report) string) {
		workers.Go(func() error {
			file.Name = e.Name + "/" + file.Name
			if report, err := b.Grade(ctx, file); err != nil {
				problems[slot] = fmt.Errorf("%s: %w", file.Name, Reveal(err))
			} else if problem := amiss(report); problem != "" {
				problems[slot] = fmt.Errorf("%s: %s, on seed %d%s", file.Name, problem, report.Seed, account(report))
			}
			return nil
		})
	}
	for i, file := range right {
		try(i, file, func(r Report) string {
			if r.FullMarks() {
				return ""
			}
			return fmt.Sprintf("it earns only %d of %d", r.Score, r.MaxScore)
		})
	}
	for i, answer := range wrong {
		try(len(right)+i, answer.File, func(r Report) string { return undeserved(answer, r) })
	}
	_ = workers.Wait() // the errors are in the problems
	return slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

func undeserved(wrong exercises.WrongAnswer, r Report) string {
	switch {
	case r.FullMarks():
		return "it earns full marks"
	case wrong.Score < 0 && r.Verdict == protocol.Rejected:
		// It would lose marks whatever the checks were, and so prove nothing of them.
		return "it does not compile"
	case wrong.Score >= 0 && r.Score != wrong.Score:
		return fmt.Sprintf("it earns %d, but says that it deserves %d", r.Score, wrong.Score)
	case !strings.Contains(account(r), wrong.Feedback):
		return fmt.Sprintf("its feedback lacks %q", wrong.Feedback)
	}
	return ""
}

// account has a line for each diagnostic and each failed check.
func account(r Report) (lines string) {
	for _, d := range r.Diagnostics {
		lines += "\n" + d.String()
	}
	for _, check := range r.Disclose(Everything).Checks {
		if !check.Passed {
			lines += "\n" + strings.TrimSpace(fmt.Sprintf("%s (%d/%d): %s %s", check.Name, check.Score, check.MaxScore, check.Feedback, check.Advice))
		}
	}
	return strings.ReplaceAll(lines, "\n", "\n\t")
}
