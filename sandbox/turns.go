package sandbox

import (
	"context"
	"time"

	"stride/runtime/protocol"
)

func waitingForRoom(position int) protocol.Report {
	return protocol.Report{Waiting: &protocol.Waiting{Position: position, For: "a turn on the machine"}}
}

// mostMemory is what the runner is killed past. A machine that others share must not be filled.
func (s *supervision) mostMemory() int64 {
	if box := s.runner.box; box.config.LongLived {
		return min(s.allowance.most(), box.room.largestJob())
	}
	return s.allowance.most()
}

// awaitTurn says whether the job's turn came before ctx or the runner ended.
func (s *supervision) awaitTurn(ctx context.Context, announce func(position int)) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.child.life, cancel)()
	return s.pass.await(ctx, announce)
}

func (s *supervision) neverBegan(ctx context.Context) protocol.Result {
	switch {
	case ctx.Err() != nil:
		return s.runner.interrupted()
	case s.pass.wasPutAway():
		result := failure(protocol.Interrupted, "the idle runner was ended to make room for others")
		result.PutAway = true
		return result
	}
	return s.explainSilence()
}

// sitOut pauses the runner until its next turn, or until the job is interrupted or has ended.
func (s *supervision) sitOut(ctx, running context.Context) {
	if s.stopping() {
		return // it is about to end
	}
	since := time.Now()
	s.child.pause(true)
	waiting, cancel := context.WithCancel(running)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	resumed := s.awaitTurn(waiting, func(position int) {
		select {
		case <-s.positions:
		default:
		}
		s.positions <- position
	})
	s.paused += time.Since(since)
	if !resumed && running.Err() == nil && ctx.Err() != nil {
		if s.requestStop(protocol.Interrupted); s.pass.lacksMemory() {
			s.child.end() // it would go on growing until it noticed
		}
	}
	s.child.pause(false)
}

func (s *supervision) stopping() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stop != nil
}
