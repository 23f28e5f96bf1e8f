package sandbox

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// A room shares a machine's cores and memory between the jobs of a Sandbox.
//
// A job begins when there is room for it, and is paused when there is not: if
// it outgrows the memory that is free, or if it has run for long and others want
// its core. Its clock stops meanwhile. Those who have had least go first, so an
// owner with many jobs, or an endless one, delays only themselves.
type room struct {
	cores  int
	memory int64

	mu      sync.Mutex
	tenants []*tenant
	running []*pass
	waiting []*pass // in the order in which they are served
	// served has each owner's running time, on a clock that keeps up with the job that is furthest behind.
	// An owner who is behind that clock is forgotten, so that nobody can save up.
	served map[string]time.Duration
	clock  time.Duration
	review *time.Timer // for what changes with time alone
}

// reviewInterval is how soon a room notices that a turn is over.
const reviewInterval = 25 * time.Millisecond

func newRoom(cores int, memory int64) *room {
	r := &room{cores: cores, memory: memory, served: map[string]time.Duration{}}
	r.review = time.AfterFunc(time.Hour, func() { r.update(func() {}) })
	r.review.Stop()
	return r
}

// Load is how full a Sandbox is.
type Load struct {
	Cores int
	// Running and Waiting count jobs. One that is paused is waiting.
	Running, Waiting int
	// Runners counts processes, idle ones too.
	Runners int
	// Memory is the bytes that runners may hold together, and Held what they hold or have been promised.
	Memory, Held int64
}

// Load says how full the sandbox is just now.
func (s *Sandbox) Load() Load {
	r := s.room
	r.mu.Lock()
	defer r.mu.Unlock()
	return Load{Cores: r.cores, Running: len(r.running), Waiting: len(r.waiting), Runners: len(r.tenants), Memory: r.memory, Held: r.held()}
}

// update makes a change, and then starts and pauses whatever that calls for.
func (r *room) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	now := time.Now()
	r.pauseSurplus(now)
	for _, p := range slices.Clone(r.waiting) {
		// Cores come first, since asking for memory takes a look at every runner.
		inTheWay, free := r.coresFor(p, now)
		if !free && !p.timed(now) || !r.canPromise(p.tenant, p.wanted, now) {
			continue
		}
		if !free {
			break // or a timed job would never find the machine empty
		}
		r.pauseAll(inTheWay, now)
		r.start(p, now)
	}
	r.putAwayIdle(now)
	if len(r.waiting) > 0 || len(r.running) > r.cores {
		r.review.Reset(reviewInterval)
	}
	if len(r.waiting)+len(r.running) == 0 {
		clear(r.served)
	}
}

// enqueue places a job by when its turn would end, as weighted fair queueing does. A new job is taken to be brief.
func (r *room) enqueue(p *pass, now time.Time) {
	p.begins = max(r.clock, r.served[p.owner])
	if p.due = p.begins; p.timed(now) || p.long(now) {
		p.due += longTurn
	}
	place, _ := slices.BinarySearchFunc(r.waiting, p.due+1, func(other *pass, due time.Duration) int { return cmp.Compare(other.due, due) })
	r.waiting = slices.Insert(r.waiting, place, p)
}

func (r *room) start(p *pass, now time.Time) {
	r.waiting = without(r.waiting, p)
	r.running = append(r.running, p)
	p.since, p.tenant.admitted, p.tenant.held = now, true, max(p.tenant.held, p.wanted)
	earliest := p.begins
	for _, other := range r.waiting {
		earliest = min(earliest, other.begins)
	}
	r.clock = max(r.clock, earliest)
	p.nudge()
}

// stop ends a job's turn, and charges it to the owner, whose other jobs move back.
func (r *room) stop(p *pass, now time.Time) {
	r.running = without(r.running, p)
	turn := now.Sub(p.since)
	p.ran, p.since = p.ran+turn, time.Time{}
	for owner, served := range r.served {
		if served <= r.clock {
			delete(r.served, owner)
		}
	}
	r.served[p.owner] = max(r.served[p.owner], p.begins) + turn
	for _, other := range slices.Clone(r.waiting) {
		if other.owner == p.owner {
			r.waiting = without(r.waiting, other)
			r.enqueue(other, now)
		}
	}
}

func (r *room) pause(p *pass, now time.Time) {
	r.stop(p, now)
	r.enqueue(p, now)
}

func without[T comparable](list []T, unwanted T) []T {
	return slices.DeleteFunc(list, func(element T) bool { return element == unwanted })
}
