package core

import (
	"sync/atomic"
	"time"
)

// spinTime is how long a thread stays awake for more work. Waking one costs tens
// of microseconds, which is more than a small kernel takes.
const spinTime = time.Millisecond

// A flag is raised by one goroutine and awaited by another.
type flag struct {
	raised, asleep atomic.Bool
	wake           chan struct{}
}

func (f *flag) raise() {
	f.raised.Store(true)
	if f.asleep.Load() && f.asleep.CompareAndSwap(true, false) {
		f.wake <- struct{}{}
	}
}

// take lowers the flag, and reports whether it was raised.
func (f *flag) take() bool { return f.raised.Load() && f.raised.CompareAndSwap(true, false) }

// await returns once it has taken the flag.
func (f *flag) await() {
	var start time.Time
	for spins := 1; !f.take(); spins++ {
		switch {
		case spins%1024 != 0:
		case start.IsZero():
			start = time.Now()
		case time.Since(start) > spinTime:
			f.asleep.Store(true)
			if !f.raised.Load() || !f.asleep.CompareAndSwap(true, false) {
				<-f.wake
			}
			start = time.Time{}
		}
	}
}

// A helper's work and its flags share a cache line, so that handing it over costs one miss.
type helper struct {
	work         division
	posted, done flag
	panicked     any
	_            [cacheLine - 16]byte
}

func (h *helper) serve(worker int) {
	for {
		h.posted.await()
		h.panicked = attempt(&h.work, worker)
		h.done.raise()
	}
}

// workerPool keeps goroutines between launches. The launching goroutine is worker 0.
type workerPool struct{ helpers []*helper }

var pool workerPool

// post hands work to as many helpers as it needs, and returns those.
func (p *workerPool) post(work division) []*helper {
	for len(p.helpers) < work.workers-1 {
		h := new(helper)
		h.posted.wake, h.done.wake = make(chan struct{}, 1), make(chan struct{}, 1)
		p.helpers = append(p.helpers, h)
		go h.serve(len(p.helpers))
	}
	helpers := p.helpers[:work.workers-1]
	for _, h := range helpers {
		h.work = work
		h.posted.raise()
	}
	return helpers
}

// each calls do, which must not panic, on the very goroutine of each of so many workers.
func (p *workerPool) each(workers int, do func(worker int)) {
	helpers := p.post(division{count: workers, workers: workers, share: func(worker, _, _ int) { do(worker) }})
	do(0)
	for _, h := range helpers {
		h.done.await()
	}
}

func (p *workerPool) run(work division) {
	helpers := p.post(work)
	panicked := attempt(&work, 0)
	for i, h := range helpers {
		// On a busy machine a helper may have no core, and then its share is quicker done than awaited.
		if h.posted.take() {
			h.panicked = attempt(&work, i+1)
		} else {
			h.done.await()
		}
		if h.work.share = nil; panicked == nil { // a share may hold the last pointer to a View
			panicked = h.panicked
		}
	}
	if panicked != nil {
		panic(panicked)
	}
}

func attempt(work *division, worker int) (panicked any) {
	defer func() { panicked = recover() }()
	work.run(worker)
	return nil
}
