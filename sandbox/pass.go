package sandbox

import (
	"context"
	"slices"
	"time"

	"stride/runtime/protocol"
)

// A pass is a job's place in a room, whose lock guards it.
type pass struct {
	room         *room
	tenant       *tenant
	owner        string
	alone, onGPU bool
	changed      chan struct{} // nudged when a turn begins

	wanted      int64         // the memory that it needs to go on
	since       time.Time     // when its turn began; zero while it waits
	ran         time.Duration // in earlier turns
	begins, due time.Duration // its next turn, on the room's clock
}

// positionInterval spaces the reports of a job's place, which changes with every job ahead of it.
const positionInterval = 500 * time.Millisecond

// ask queues a job that may use up to limit bytes. The caller must call finish.
func (r *room) ask(t *tenant, job protocol.Job, limit int64) *pass {
	onGPU := job.Space.NeedsGPU()
	p := &pass{room: r, tenant: t, owner: job.Owner, alone: job.Timed && !onGPU, onGPU: onGPU, changed: make(chan struct{}, 1)}
	r.update(func() {
		now := time.Now()
		t.admitted = t.active(now)
		t.pass, t.limit = p, min(limit, r.largestJob())
		if p.wanted = t.promiseFor(t.held); !t.putAway {
			r.enqueue(p, now)
		}
	})
	return p
}

func (p *pass) nudge() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// position counts from 1, and is 0 during the job's turn.
func (p *pass) position() int {
	p.room.mu.Lock()
	defer p.room.mu.Unlock()
	if !p.since.IsZero() {
		return 0
	}
	return max(slices.Index(p.room.waiting, p)+1, 1)
}

// await waits for the job's turn, and says whether it came before ctx ended.
// If the job has to wait, announce is called with its position now and then, and with 0 at the end.
func (p *pass) await(ctx context.Context, announce func(position int)) bool {
	for announced := 0; ctx.Err() == nil; {
		position := p.position()
		if position != announced {
			announced = position
			announce(position)
		}
		if position == 0 {
			return true
		}
		select {
		case <-p.changed:
		case <-time.After(positionInterval):
		case <-ctx.Done():
		}
	}
	return false
}

// mayGoOn says whether a job that now uses so much memory still has its turn.
func (p *pass) mayGoOn(used int64) bool {
	r, t := p.room, p.tenant
	r.mu.Lock()
	growing := t.held < t.limit && t.held-used < headroom/2
	r.mu.Unlock()
	if growing {
		r.update(func() {
			now := time.Now()
			t.held, p.wanted = max(t.held, used), t.promiseFor(used)
			switch {
			case p.since.IsZero():
			case r.canPromise(t, p.wanted, now):
				t.held = max(t.held, p.wanted)
			default:
				r.pause(p, now)
			}
		})
	}
	return p.position() == 0
}

// lacksMemory says that the job waits for memory, and not just for a core.
func (p *pass) lacksMemory() bool {
	p.room.mu.Lock()
	defer p.room.mu.Unlock()
	return p.wanted > p.tenant.held
}

// wasPutAway says that the job's runner has been ended to make room.
func (p *pass) wasPutAway() bool {
	p.room.mu.Lock()
	defer p.room.mu.Unlock()
	return p.tenant.putAway
}

// finish gives up the job's place. Its runner goes on holding so many bytes, or what it held before if that is 0.
func (p *pass) finish(held int64) {
	r, t := p.room, p.tenant
	r.update(func() {
		now := time.Now()
		if r.waiting = without(r.waiting, p); !p.since.IsZero() {
			r.stop(p, now)
		}
		if t.pass, t.left = nil, now; held > 0 {
			t.held = held
		}
	})
}
