package sandbox

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"stride/runtime/protocol"
)

// Runner is a sandboxed process. It serves one Program or Exam job, or any
// number of Cell and Editor jobs. It is safe for concurrent use: jobs take turns.
type Runner struct {
	box    *Sandbox
	limits Limits
	space  protocol.Space
	once   bool // it will have no second job

	life context.Context // ends with Close
	end  context.CancelFunc

	turn chan struct{} // holds a token while a job runs
	seat *seat         // the card that holds its memory; belongs to the turn

	mu    sync.Mutex
	child *child // on a GPU, nil until the first job has a card
}

// Start starts a runner for a space, which the caller must Close. It does not wait for the
// runner to be ready, so starting one ahead of need hides its start-up time.
// A GPU that is missing is no error here: it makes each job Unavailable.
func (s *Sandbox) Start(limits Limits, space protocol.Space) (*Runner, error) {
	if err := limits.validate(); err != nil {
		return nil, err
	}
	r := &Runner{box: s, limits: limits, space: space, turn: make(chan struct{}, 1)}
	if !space.NeedsGPU() {
		var err error
		if r.child, err = s.take(s.specFor(limits, card{space: space})); err != nil {
			return nil, err
		}
	}
	r.life, r.end = context.WithCancel(s.life)
	s.Prepare(limits, space)
	return r, nil
}

func (r *Runner) started() *child {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.child
}

// Alive says whether the runner can take another job. Once it cannot, what its cells defined is gone.
func (r *Runner) Alive() bool {
	child := r.started()
	return r.life.Err() == nil && (child == nil || child.alive())
}

// Close kills the runner and waits for it. A job that is running or queueing ends as Interrupted.
func (r *Runner) Close() {
	r.end()
	if child := r.started(); child != nil {
		child.close()
	}
}

// Run runs a job and returns how it ended. It calls report, which may be nil,
// on the caller's goroutine with each Output, Display, Event, Record and Waiting.
//
// Cancelling ctx interrupts the job. The runner outlives an interrupt or a
// limit unless it had to be killed, which Alive tells. One on a GPU always is.
func (r *Runner) Run(ctx context.Context, job protocol.Job, report func(protocol.Report)) protocol.Result {
	if len(job.File.Source) > protocol.MaxSourceBytes {
		return failure(protocol.Rejected, fmt.Sprintf("%s: too large: the limit is %s", job.File.Name, formatBytes(protocol.MaxSourceBytes)))
	}
	if job.Kind == protocol.Exam && job.AllowNative && !r.box.config.allowsNative() {
		return failure(protocol.Unavailable, "this exercise takes hand-written kernels, which run only with --sandbox container")
	}
	if report == nil {
		report = func(protocol.Report) {}
	}
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil || r.life.Err() != nil {
		return r.interrupted()
	}

	child := r.started()
	if child == nil || r.space.NeedsGPU() && child.alive() {
		return offerSim(r.runOnCard(ctx, job, report))
	}
	result, _ := r.supervise(ctx, child, job, report)
	return result
}

func (r *Runner) interrupted() protocol.Result { return stopped(r.limits.stop(protocol.Interrupted)) }

// runOnCard queues for a card, runs the job alone on it, and passes it on only when it is clear.
func (r *Runner) runOnCard(ctx context.Context, job protocol.Job, report func(protocol.Report)) protocol.Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.life, cancel)()

	queue := r.box.queues[r.space]()
	seat, err := queue.acquire(ctx, r.seat, func(position int) {
		report(protocol.Report{Waiting: &protocol.Waiting{Position: position, For: "the GPU"}})
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return r.interrupted()
	case err != nil:
		if child := r.started(); child != nil {
			child.end() // its successor may get another card
		}
		return failure(protocol.Unavailable, err.Error())
	}
	child, err := r.settle(queue, seat)
	if err != nil {
		queue.release(seat)
		return failure(protocol.Unavailable, err.Error())
	}

	// A kernel cannot be stopped from outside, except by ending its process.
	vacate := func(suspect bool) {
		child.end()
		queue.vacate(seat, suspect)
		r.box.background(func() { queue.cleared(seat, child.awaitExit()) })
	}
	// A runner that is killed gives up the card even while report blocks.
	survived := context.AfterFunc(child.life, func() { vacate(true) })
	result, orderly := r.supervise(ctx, child, job, report)
	switch {
	case !survived():
	case orderly && !r.once:
		queue.release(seat)
	default:
		vacate(!orderly)
	}
	return result
}

// settle returns the runner's process, which its first job takes on the card that it was given.
func (r *Runner) settle(queue *queue, seat *seat) (*child, error) {
	if child := r.started(); child != nil {
		return child, nil
	}
	child, err := r.box.take(r.box.specFor(r.limits, seat.card))
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.child, r.seat = child, seat
	if r.life.Err() != nil {
		child.end() // Close did not see it
	}
	context.AfterFunc(child.life, queue.lodge(seat))
	return child, nil
}

// offerSim tells a learner who has no GPU what to do instead.
func offerSim(result protocol.Result) protocol.Result {
	if result.Verdict == protocol.Unavailable && len(result.Diagnostics) > 0 {
		if message := &result.Diagnostics[0].Message; !strings.Contains(*message, "--space sim") {
			*message += "; --space sim runs the program on a simulated GPU"
		}
	}
	return result
}
