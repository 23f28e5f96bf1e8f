// Package grader marks answers to exercises.
//
// An exercise's driver builds inputs from a seed, calls an answer and records
// what it gave. It runs in one sandboxed runner with the solution and in
// another with the submission. Only the seed goes in, and only records and
// events come out. They are compared here, in a process that holds no
// learner's code, so no expected value is ever within a submission's reach.
//
// A learner's failure or a limit is part of the Report. Stride's own failure,
// or a faulty exercise, is an error and gives no mark at all.
package grader

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"stride/exercises"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Options are the conditions of a Batch.
type Options struct {
	Seed   uint64
	Limits sandbox.Limits
}

// DefaultOptions have a fresh seed, so that earlier feedback gives no answer away.
// The limits are far above an answer's needs, so that a busy machine changes no mark.
func DefaultOptions() Options {
	return Options{
		Seed:   rand.Uint64(),
		Limits: sandbox.Limits{Time: 10 * time.Second, Memory: 512 << 20, Output: 4 << 20},
	}
}

// Grade marks one submission, with the default options.
func Grade(ctx context.Context, box *sandbox.Sandbox, exercise *exercises.Exercise, file protocol.File) (Report, error) {
	return NewBatch(ctx, box, exercise, DefaultOptions()).Grade(ctx, file)
}

// Batch marks any number of submissions against one run of the solution. It is safe for concurrent use.
type Batch struct {
	box       *sandbox.Sandbox
	exercise  *exercises.Exercise
	options   Options
	reference func() (*transcript, error)
}

// NewBatch starts the solution's run, which ctx can cancel, and does not wait for it.
func NewBatch(ctx context.Context, box *sandbox.Sandbox, exercise *exercises.Exercise, options Options) *Batch {
	b := &Batch{box: box, exercise: exercise, options: options}
	b.reference = sync.OnceValues(func() (*transcript, error) {
		reference := b.run(ctx, exercise.Solution)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := validateReference(exercise, reference); err != nil {
			return nil, fmt.Errorf("exercise %s cannot be graded: %w", exercise.Name, err)
		}
		return reference, nil
	})
	go func() { _ = b.Err() }() // Grade collects it
	return b
}

// Err waits for the solution's run, and says why nothing can be marked against it.
func (b *Batch) Err() error {
	_, err := b.reference()
	return err
}

// Grade marks a submission. If it returns an error, the submission has no mark, which is not a mark of 0.
func (b *Batch) Grade(ctx context.Context, file protocol.File) (Report, error) {
	submission := b.run(ctx, file)
	reference, err := b.reference()
	switch {
	case ctx.Err() != nil:
		return Report{}, ctx.Err()
	case err != nil:
		return Report{}, err
	case submission.result.Verdict.Blame() == protocol.BlameStride:
		return Report{}, submission.failure()
	}
	report := mark(b.exercise, reference, submission)
	report.File, report.Seed = file.Name, b.options.Seed
	return report, nil
}

func (b *Batch) run(ctx context.Context, answer protocol.File) *transcript {
	job := protocol.Job{
		Kind:   protocol.Exam,
		File:   answer,
		Driver: driverOf(b.exercise),
		Seed:   b.options.Seed,
		// Several workers show up an answer that needs there to be one. They are
		// interpreted and take turns, so no mark depends on how threads interleave.
		Space:         protocol.Threads,
		Tools:         []protocol.Tool{protocol.EventLog},
		CountAccesses: true,
	}
	t := newTranscript()
	t.finish(b.box.Run(ctx, b.options.Limits, job, t.add))
	return t
}

// driverOf names the driver after its exercise, so that a submission called driver.go is not taken for it.
func driverOf(exercise *exercises.Exercise) *protocol.File {
	return &protocol.File{Name: exercise.Name + "/" + exercise.Driver.Name, Source: exercise.Driver.Source}
}
