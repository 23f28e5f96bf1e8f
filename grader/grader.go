// Package grader marks answers to exercises.
//
// An exercise's driver draws inputs from a seed, calls an answer and records
// what it gave. It runs in one sandboxed runner with the solution and in
// another with the submission. Only cases and the seed go in, and only records
// and events come out. They are compared here, in a process that holds no
// learner's code, so no expected value is ever within a submission's reach.
//
// The visible checks make one paper and the hidden checks another. No runner
// sees a visible case after a hidden one, and from its first hidden case on,
// all that is kept of it is marks and, apart from those, feedback.
//
// A learner's failure or a limit is part of the Report. Stride's own failure, a
// missing GPU, a noisy machine or a faulty exercise is an error: the grading is
// incomplete, and there is no mark.
package grader

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"stride/exercises"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Sandbox runs a job in a fresh runner, as [sandbox.Sandbox] does.
type Sandbox interface {
	Run(ctx context.Context, limits sandbox.Limits, job protocol.Job, report func(protocol.Report)) protocol.Result
}

// Options are the conditions of a Batch.
type Options struct {
	Seed   uint64
	Limits sandbox.Limits
	// VisibleOnly leaves the hidden checks out.
	VisibleOnly bool
	// Require names spaces on which every results check must hold too.
	Require []protocol.Space
}

// DefaultOptions have a fresh seed, so that earlier feedback gives no answer away.
// The limits are far above an answer's needs.
func DefaultOptions() Options {
	return Options{
		Seed:   rand.Uint64(),
		Limits: sandbox.Limits{Time: 5 * time.Second, Memory: 256 << 20, Output: 32 << 20},
	}
}

// Batch marks any number of submissions against one run of the solution. It is safe for concurrent use.
type Batch struct {
	box      Sandbox
	exercise *exercises.Exercise
	options  Options
	papers   []*paper
	// undisclosed counts the points of the checks that are left out.
	undisclosed int
	ready       func() error
	known       []knownMistake
	// turns keeps the batch's other runs out of a whole speed check. A sandbox clears its cores only for a timed run's first seconds.
	turns *sync.RWMutex
}

// NewBatch starts the solution's run, which ctx can cancel, and does not wait for it.
func NewBatch(ctx context.Context, box Sandbox, exercise *exercises.Exercise, options Options) *Batch {
	b := &Batch{box: box, exercise: exercise, options: options, turns: new(sync.RWMutex)}
	if exercise.Recording != nil {
		err := b.replay()
		b.ready = func() error { return err }
		return b
	}

	visible := exercise.VisibleChecks()
	b.papers = []*paper{newPaper(exercise, visible, options.Require)}
	if options.VisibleOnly {
		b.undisclosed = exercise.HiddenScore()
	} else if hidden := exercise.Checks[len(visible):]; len(hidden) > 0 {
		b.papers = append(b.papers, newPaper(exercise, hidden, options.Require))
	}
	b.known = b.knownMistakes(ctx)
	b.ready = sync.OnceValue(func() error {
		for _, p := range b.papers {
			if err := b.sitSolution(ctx, p); err != nil {
				return fmt.Errorf("exercise %s cannot be graded: %w", exercise.Name, conceal(err, p.hidden()))
			}
		}
		return nil
	})
	go func() { _ = b.ready() }() // Grade collects it
	return b
}

// On returns a Batch that shares b's run of the solution, and runs submissions in another Sandbox.
// That must be a [sandbox.Host] of workers, which keep other grading away from a speed check themselves.
func (b *Batch) On(box Sandbox) *Batch {
	moved := *b
	moved.box, moved.turns = box, new(sync.RWMutex)
	return &moved
}

// Err waits for the solution's run, and says why nothing can be marked against it.
func (b *Batch) Err() error { return b.ready() }

// Blank is the report of a submission of which nothing has been checked.
func (b *Batch) Blank(name string) Report {
	report := Report{Exercise: b.exercise.Name, Version: b.exercise.Version, File: name, Seed: b.options.Seed, HiddenPoints: b.undisclosed}
	for _, p := range b.papers {
		report.MaxScore += exercises.Points(p.checks)
	}
	return report
}

// Grade marks a submission. If it returns an error, the grading is incomplete
// and the submission has no mark, which is not a mark of 0.
func (b *Batch) Grade(ctx context.Context, file protocol.File) (Report, error) {
	report, err := b.grade(ctx, file)
	if err != nil {
		return b.Blank(file.Name), err
	}
	return report, nil
}

func (b *Batch) grade(ctx context.Context, file protocol.File) (Report, error) {
	candidate, report := &candidate{Batch: b, file: file}, b.Blank(file.Name)
	if len(b.papers) == 0 {
		return Report{}, b.ready()
	}
	for i, p := range b.papers {
		a, trouble := candidate.sit(ctx, p, report.Checks, b.papers[i+1:]...)
		// The solution's failure explains the submission's, so it comes first.
		if err := cmp.Or(ctx.Err(), b.ready(), trouble); err != nil {
			return Report{}, err
		}
		if i == 0 {
			a.describe(&report, b.driver().Name)
		}
		for _, check := range p.checks {
			result, err := b.mark(ctx, check, p, a, file, report)
			if err != nil {
				return Report{}, err
			}
			report.Score += result.Score
			report.Checks = append(report.Checks, result)
		}
	}
	if report.Output != "" && slices.ContainsFunc(report.Checks, func(c CheckResult) bool { return c.counted && !c.Passed && !c.Hidden }) {
		report.Notes = append(report.Notes, "The answer prints. Reading a View in order to print it counts as any other read does, so take debugging prints out.")
	}
	return report, ctx.Err()
}

// gpuAllowance is added to a run's time on a GPU, whose runner starts the card and compiles kernels while the clock runs.
const gpuAllowance = 15 * time.Second

// run runs a sitting in one runner. Its error is Stride's own failure.
func (b *Batch) run(ctx context.Context, job protocol.Job, s sitting) (*transcript, error) {
	t, limits := newTranscript(s), b.options.Limits
	limits.Time *= time.Duration(max(s.stretch, 1))
	if s.space.NeedsGPU() {
		limits.Time += gpuAllowance
	}
	result := b.box.Run(ctx, limits, job, t.add)
	t.finish(result)
	switch verdict := result.Verdict; {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case verdict == protocol.Unavailable:
		return nil, unavailable{failure(result)}
	case verdict == protocol.Interrupted || verdict.Blame() == protocol.BlameStride:
		return nil, conceal(failure(result), t.sequel != nil)
	}
	return t, nil
}

// runShared is run, at a time when no speed check is running.
func (b *Batch) runShared(ctx context.Context, answer protocol.File, s sitting) (*transcript, error) {
	b.turns.RLock()
	defer b.turns.RUnlock()
	job := b.job(answer, s)
	// A mark must not depend on the C compiler, the number of cores or how threads interleave.
	job.Repeatable = s.space == protocol.Threads
	if s.space == protocol.Sim {
		job.Tools = []protocol.Tool{protocol.EventLog}
	}
	return b.run(ctx, job, s)
}

func (b *Batch) job(answer protocol.File, s sitting) protocol.Job {
	job := protocol.Job{Kind: protocol.Exam, File: answer, Driver: b.driver(), Seed: b.options.Seed, Space: s.space, AllowNative: b.exercise.Native}
	for _, q := range slices.Concat(s.questions, s.sequel) {
		job.Cases = append(job.Cases, q.Case)
	}
	return job
}

// driver is named after its exercise, so that a submission called driver.go is not taken for it.
func (b *Batch) driver() *protocol.File {
	return &protocol.File{Name: "exercise " + b.exercise.Name + "/" + b.exercise.Driver.Name, Source: b.exercise.Driver.Source}
}
