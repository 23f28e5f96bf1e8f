package core

import (
	"sync/atomic"
	"time"
)

// spinTime is how long a thread stays awake for more work. Waking one costs tens
// of microseconds, which is more than a small kernel takes.
const spinTime = 200 * time.Microsecond

// A signal passes turns from one goroutine to another.
type signal struct {
	// state is 1 when a turn is ready, and -1 when the waiter sleeps.
	state atomic.Int32
	wake  chan struct{}
}

func (s *signal) send() {
	if s.state.Add(1) == 0 {
		s.wake <- struct{}{}
	}
}

func (s *signal) wait() {
	var start time.Time
	for spins := 1; s.state.Load() == 0; spins++ {
		if spins%1024 != 0 {
			continue
		}
		if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) > spinTime {
			break
		}
	}
	if s.state.Add(-1) < 0 {
		<-s.wake
	}
}

type helper struct {
	start, done signal
	work        func(worker int)
	panicked    any
	_           [cacheLine]byte
}

func (h *helper) serve(worker int) {
	for {
		h.start.wait()
		h.panicked = attempt(h.work, worker)
		h.work = nil // it may hold the last pointer to a View
		h.done.send()
	}
}

// workerPool keeps goroutines between launches. The launching goroutine is worker 0.
type workerPool struct{ helpers []*helper }

var pool workerPool

func (p *workerPool) run(workers int, work func(worker int)) {
	for len(p.helpers) < workers-1 {
		h := new(helper)
		h.start.wake, h.done.wake = make(chan struct{}, 1), make(chan struct{}, 1)
		p.helpers = append(p.helpers, h)
		go h.serve(len(p.helpers))
	}
	helpers := p.helpers[:workers-1]
	for _, h := range helpers {
		h.work = work
		h.start.send()
	}
	panicked := attempt(work, 0)
	for _, h := range helpers {
		h.done.wait()
		if panicked == nil {
			panicked = h.panicked
		}
	}
	if panicked != nil {
		panic(panicked)
	}
}

func attempt(work func(worker int), worker int) (panicked any) {
	defer func() { panicked = recover() }()
	work(worker)
	return nil
}
