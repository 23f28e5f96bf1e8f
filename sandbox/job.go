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

// Run runs a job and returns how it ended. It calls report, which may be nil,
// on the caller's goroutine with each Output, Display, Event and Record.
//
// Cancelling ctx interrupts the job. The runner outlives an interrupt or a
// limit unless it had to be killed, which Alive tells.
func (r *Runner) Run(ctx context.Context, job protocol.Job, report func(protocol.Report)) protocol.Result {
	if len(job.File.Source) > protocol.MaxSourceBytes {
		return failure(protocol.Rejected, fmt.Sprintf("%s: too large: the limit is %s", job.File.Name, formatBytes(protocol.MaxSourceBytes)))
	}
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return stopped(r.limits.stop(protocol.Interrupted))
	}

	wantsPeak := slices.Contains(job.Tools, protocol.MemoryHighWater)
	if wantsPeak {
		r.memory.resetPeak()
	}
	job.MemoryLimit = r.limits.Memory
	job.DeviceMemoryLimit, job.AllowNative = r.config.DeviceMemory, r.config.OwnCode
	r.send(protocol.Command{Job: &job})

	s := &supervision{runner: r, began: time.Now(), outputLeft: r.limits.Output}
	result := s.follow(ctx, report)
	if r.limits.farPastMemory(r.memory.used()) {
		r.end() // jobs too short to be watched must not add up
	}
	if wantsPeak {
		r.memory.fillPeak(&result)
	}
	return result
}

// supervision holds one job to its limits.
type supervision struct {
	runner     *Runner
	began      time.Time
	outputLeft int64

	mu        sync.Mutex
	stop      *protocol.Stop // the first reason to end the job
	stoppedAt time.Time
}

// follow passes reports on until the job ends.
func (s *supervision) follow(ctx context.Context, deliver func(protocol.Report)) protocol.Result {
	// The watch has a goroutine of its own, so that limits hold while deliver blocks.
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() { s.watch(ctx, done) })

	var result *protocol.Result
	for report := range s.runner.reports {
		if result = report.Result; result != nil {
			break
		}
		if s.admit(&report) && deliver != nil {
			deliver(report)
		}
	}
	close(done)
	watching.Wait()
	return s.conclude(result)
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

func (s *supervision) watch(ctx context.Context, done <-chan struct{}) {
	r := s.runner
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	interrupt, lastTick := ctx.Done(), s.began
	var compiling time.Duration
	for {
		select {
		case <-done:
			return
		case <-interrupt:
			interrupt = nil
			s.requestStop(protocol.Interrupted)
		case now := <-ticker.C:
			if r.compiling.Load() > 0 {
				compiling = min(compiling+now.Sub(lastTick), compileTime)
			}
			lastTick = now
			if now.Sub(s.began)-compiling > r.limits.Time {
				s.requestStop(protocol.TimeLimit)
			}
			used := r.memory.used()
			if r.limits.residentExcess(used) > 0 {
				s.requestStop(protocol.MemoryLimit)
			}
			if r.limits.farPastMemory(used) || s.graceIsOver() {
				r.end()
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
		s.runner.send(protocol.Command{Stop: &stop})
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
		s.runner.end()
		return internalFailure(errors.New("the runner gave an unknown verdict"))
	}
	return result
}

func (s *supervision) explainSilence() protocol.Result {
	r := s.runner
	<-r.process.exited
	switch {
	case s.stop != nil:
		return stopped(*s.stop)
	case r.closed.Load():
		return stopped(r.limits.stop(protocol.Interrupted))
	default:
		return r.explainDeath()
	}
}

func stopped(stop protocol.Stop) protocol.Result { return failure(stop.Verdict, stop.Message) }
