package sandbox

import (
	"context"
	"slices"
	"time"
)

// A ticket is a job's place in a queue, whose lock guards it.
type ticket struct {
	only    *seat         // where its runner already is, or nil for any
	changed chan struct{} // nudged when a field below may have changed

	position int
	granted  *seat
	refusal  error
	stalled  bool // its caller is not listening, so later jobs go first
}

func (t *ticket) suits(s *seat) bool { return t.only == nil || t.only == s }

// acquire waits for a card, which the caller must release or vacate. If the job has
// to wait, announce is called with each new position, and with 0 when its turn comes.
func (q *queue) acquire(ctx context.Context, only *seat, announce func(position int)) (*seat, error) {
	t := &ticket{only: only, changed: make(chan struct{}, 1)}
	q.update(func() { q.waiting = append(q.waiting, t) })
	for announced := 0; ; {
		q.mu.Lock()
		now := *t
		q.mu.Unlock()
		switch {
		case ctx.Err() != nil:
			q.update(func() {
				q.takeBack(t)
				q.waiting = slices.DeleteFunc(q.waiting, func(other *ticket) bool { return other == t })
			})
			return nil, ctx.Err()
		case now.refusal != nil:
			return nil, now.refusal
		case now.granted != nil && announced == 0:
			return now.granted, nil
		case now.granted != nil:
			announced = 0
			q.withPatience(t, func() { announce(0) })
		case now.position != announced && now.position != 0:
			announced = now.position
			q.withPatience(t, func() { announce(announced) })
		default:
			select {
			case <-t.changed:
			case <-ctx.Done():
			}
		}
	}
}

// takeBack frees the card that a ticket was given and has not used, and puts the ticket first.
func (q *queue) takeBack(t *ticket) {
	if t.granted != nil {
		t.granted.state, t.granted = free, nil
		q.waiting = slices.Insert(q.waiting, 0, t)
	}
}

// withPatience calls the ticket's caller, who cannot keep a card from others by blocking.
func (q *queue) withPatience(t *ticket, call func()) {
	stalled := make(chan struct{})
	patience := time.AfterFunc(stopGrace, func() {
		defer close(stalled)
		q.update(func() {
			t.stalled = true
			q.takeBack(t)
		})
	})
	call()
	if !patience.Stop() {
		<-stalled
		q.update(func() { t.stalled = false })
	}
}
