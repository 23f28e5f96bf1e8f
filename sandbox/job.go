package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"stride/runtime/protocol"
)

// watchInterval is how often the clock and the memory of a running job are read.
const watchInterval = 10 * time.Millisecond

// supervise runs a job in the runner's process. It ended in good order if the
// runner finished it unasked, and nothing suggests that the runner is unwell.
func (r *Runner) supervise(ctx context.Context, c *child, job protocol.Job, report func(protocol.Report)) (result protocol.Result, orderly bool) {
	job.MemoryLimit, job.DeviceMemoryLimit = r.limits.Memory, r.box.config.DeviceMemory
	// Marks rely on memory safety, so an exam goes without hand-written kernels unless it asks for them.
	job.AllowNative = r.box.config.allowsNative() && (job.Kind != protocol.Exam || job.AllowNative)

	s := &supervision{runner: r, child: c, allowance: r.limits.allowanceIn(r.space), outputLeft: r.limits.Output, positions: make(chan int, 1)}
	s.pass, job.Owner = r.box.room.ask(c.tenant, job, s.allowance.most()), ""
	if !s.awaitTurn(ctx, func(position int) { report(waitingForRoom(position)) }) {
		s.pass.finish(0)
		return s.neverBegan(ctx), c.alive()
	}

	wantsPeak := slices.Contains(job.Tools, protocol.MemoryHighWater)
	c.memory.begin(wantsPeak)
	c.send(protocol.Command{Job: &job})
	s.began = time.Now()
	claimed := s.follow(ctx, report)
	result = s.conclude(claimed)

	last := c.memory.finish()
	if last.Used > s.mostMemory() {
		c.end() // jobs too short to be watched must not add up
	}
	s.pass.finish(last.Used - last.Shared)
	if s.paused > longTurn/10 && job.Kind != protocol.Exam {
		result.Notes = append(result.Notes, fmt.Sprintf(
			"The machine is busy, and this run was paused for %.1f s in all. Any time that it measured may include a pause.", s.paused.Seconds()))
	}
	if wantsPeak {
		// A runner cannot read /proc.
		if result.Memory == nil {
			result.Memory = &protocol.MemoryPeak{}
		}
		result.Memory.ResidentKB = last.PeakKB
	}
	lost := result.Device != nil && result.Device.Lost
	return result, claimed != nil && s.stop == nil && result.Verdict != protocol.Internal && !lost && c.alive()
}

// supervision holds one job to its limits.
type supervision struct {
	runner     *Runner
	child      *child
	allowance  allowance
	began      time.Time
	outputLeft int64
	pass       *pass
	positions  chan int // has the latest that the caller has not been told
	paused     time.Duration

	mu        sync.Mutex
	stop      *protocol.Stop // the first reason to end the job
	stoppedAt time.Time
}

// follow passes reports on until the job ends, and returns the runner's result if it gave one.
func (s *supervision) follow(ctx context.Context, deliver func(protocol.Report)) *protocol.Result {
	// The watch has a goroutine of its own, so that limits hold while deliver blocks.
	running, finish := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() { s.watch(ctx, running) })

	defer watching.Wait()
	defer finish()
	for {
		select {
		case position := <-s.positions:
			deliver(waitingForRoom(position))
		case report, open := <-s.child.inbox:
			if !open || report.Result != nil {
				return report.Result
			}
			if s.admit(&report) {
				deliver(report)
			}
		}
	}
}

// admit charges a report to the output limit, and cuts printed text to fit.
func (s *supervision) admit(report *protocol.Report) bool {
	left := s.outputLeft
	if left < 0 {
		return false
	}
	if report.Output != nil {
		s.outputLeft -= int64(max(len(report.Output.Data), 1))
	} else {
		encoded, _ := json.Marshal(report) // it was decoded from JSON
		s.outputLeft -= int64(len(encoded))
	}
	if s.outputLeft >= 0 {
		return true
	}
	s.requestStop(protocol.OutputLimit)
	if report.Output == nil || left == 0 {
		return false
	}
	report.Output.Data = report.Output.Data[:left]
	return true
}

func (s *supervision) watch(ctx, running context.Context) {
	c := s.child
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	interrupt, lastTick := ctx.Done(), s.began
	var compiling time.Duration
	for {
		select {
		case <-running.Done():
			return
		case <-interrupt:
			interrupt = nil
			s.requestStop(protocol.Interrupted)
		case now := <-ticker.C:
			if c.compiling.Load() > 0 {
				compiling = min(compiling+now.Sub(lastTick), compileTime)
			}
			lastTick = now
			if now.Sub(s.began)-compiling-s.paused > s.runner.limits.Time {
				s.requestStop(protocol.TimeLimit)
			}
			used := c.memory.used()
			if s.allowance.excess(used) > 0 {
				s.requestStop(protocol.MemoryLimit)
			}
			switch {
			case used > s.mostMemory():
				s.requestStop(protocol.Unavailable) // unless it is past its own limit too
				c.end()
			case s.graceIsOver():
				c.end()
			case !s.pass.mayGoOn(used):
				s.sitOut(ctx, running)
				lastTick = time.Now()
			}
		}
	}
}

// requestStop asks the runner to end the job itself, since only it knows which line is running.
func (s *supervision) requestStop(verdict protocol.Verdict) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stop == nil {
		stop := s.runner.limits.stop(verdict)
		s.stop, s.stoppedAt = &stop, time.Now()
		s.child.send(protocol.Command{Stop: &stop})
	}
}

func (s *supervision) graceIsOver() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stop != nil && time.Since(s.stoppedAt) > stopGrace
}

// conclude weighs the runner's result, if it gave one, against what the supervisor saw.
func (s *supervision) conclude(claimed *protocol.Result) protocol.Result {
	if claimed == nil {
		result := s.explainSilence()
		result.Seconds = time.Since(s.began).Seconds()
		return result
	}
	result := *claimed
	// A job may finish before an interrupt reaches it. It may not outrun a limit.
	outran := s.stop != nil && s.stop.Verdict != result.Verdict && (s.stop.Verdict != protocol.Interrupted || s.outputLeft < 0)
	switch {
	case outran && result.Verdict.Blame() != protocol.BlameLimit:
		result.Verdict, result.Diagnostics = s.stop.Verdict, stopped(*s.stop).Diagnostics
	case result.Verdict.Blame() == protocol.BlameStride && result.Verdict != protocol.Internal && result.Verdict != protocol.Unavailable:
		s.child.end()
		return internalFailure(errors.New("the runner gave an unknown verdict"))
	}
	return result
}

func (s *supervision) explainSilence() protocol.Result {
	gone := s.child.awaitExit()
	switch {
	case !gone: // the trouble is with a driver or the engine, and may be why a limit was met
		return internalFailure(errors.New("the runner fell silent, and could not be killed"))
	case s.stop != nil:
		return stopped(*s.stop)
	case s.runner.life.Err() != nil:
		return s.runner.interrupted()
	default:
		return explainDeath(s.child.death(), s.child.babble, s.runner.limits)
	}
}

func stopped(stop protocol.Stop) protocol.Result { return failure(stop.Verdict, stop.Message) }
