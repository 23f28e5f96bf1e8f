package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// A queue gives the cards of one space to jobs, one job to a card, in the order in which they asked.
type queue struct {
	box     *Sandbox
	test    func(card) error
	absence error // why there are no seats

	mu      sync.Mutex
	seats   []*seat
	waiting []*ticket
	limits  *Limits // of the spares to keep, if any are wanted
}

// A seat is a card with what the queue knows of it.
type seat struct {
	card      card
	state     seatState
	residents int // runners that hold memory on it

	suspect  bool  // it must pass the self-test before its next job
	fault    error // why it takes no jobs
	failedAt time.Time
}

type seatState int

const (
	free seatState = iota
	running
	clearing // its last job is over, but that job's process is not yet gone
	onTrial
)

// errBroken marks a fault after which a card is not tested again.
var errBroken = errors.New("it takes no more jobs until Stride is restarted")

func (s *Sandbox) newQueue(cards []card, absence error, test func(card) error) *queue {
	q := &queue{box: s, test: test, absence: absence}
	for _, card := range cards {
		q.seats = append(q.seats, &seat{card: card, suspect: s.config.LongLived})
	}
	return q
}

// update makes a change, and then moves the queue on.
func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.dispatch()
}

// release passes on a card whose job has ended in good order.
func (q *queue) release(s *seat) {
	q.update(func() {
		s.state = free
		q.keepSpare(s)
	})
}

// vacate ends a job's turn while its process is still dying. A call of cleared must follow.
func (q *queue) vacate(s *seat, suspect bool) {
	q.update(func() {
		s.state, s.suspect = clearing, suspect
		q.keepSpare(s)
	})
}

func (q *queue) cleared(s *seat, processIsGone bool) {
	q.update(func() {
		s.state = free
		if !processIsGone {
			s.fault = fmt.Errorf("a program on %v could not be killed, so %w", s.card, errBroken)
		}
	})
}

// lodge counts a runner as living on a card, until leave is called.
func (q *queue) lodge(s *seat) (leave func()) {
	q.update(func() { s.residents++ })
	return func() { q.update(func() { s.residents-- }) }
}

// prepare tests the cards that need it, and keeps a spare with these limits on each.
func (q *queue) prepare(limits Limits) {
	q.update(func() {
		q.limits = &limits
		for _, s := range q.seats {
			if s.state == free {
				q.keepSpare(s)
			}
		}
	})
}

// keepSpare is for a card that no job is running on. A runner that starts would disturb
// the timings of another, so none does if the next job may be one that does not need it.
func (q *queue) keepSpare(s *seat) {
	wanted := slices.ContainsFunc(q.waiting, func(t *ticket) bool { return t.only == s })
	if q.limits != nil && !s.suspect && s.fault == nil && !wanted {
		q.box.stock(q.box.specFor(*q.limits, s.card), 1)
	}
}

// usable says why no job can have a card.
func (q *queue) usable() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.refusal(nil)
}

// refusal says why a job can have none of the cards that would suit it.
func (q *queue) refusal(only *seat) error {
	if len(q.seats) == 0 {
		return q.absence
	}
	var faults []error
	for _, s := range q.seats {
		if only == nil || only == s {
			if s.fault == nil || s.deservesRetest() {
				return nil
			}
			faults = append(faults, s.fault)
		}
	}
	return errors.Join(faults...)
}

// deservesRetest is for a card whose test could not run, since that may have been for want of memory or an engine.
func (s *seat) deservesRetest() bool {
	return s.fault != nil && !errors.Is(s.fault, errBroken) && time.Since(s.failedAt) > retestTime
}

// dispatch starts the tests that are due, gives out the free cards, and tells the other jobs where they stand.
func (q *queue) dispatch() {
	for _, s := range q.seats {
		wanted := slices.ContainsFunc(q.waiting, func(t *ticket) bool { return t.suits(s) })
		due := s.suspect && s.fault == nil && (wanted || q.limits != nil) || wanted && s.deservesRetest()
		if due && s.state == free && q.box.life.Err() == nil {
			q.startTest(s)
		}
	}
	var still []*ticket
	for _, t := range q.waiting {
		if t.refusal = q.refusal(t.only); t.refusal == nil && !t.stalled {
			t.granted = q.emptiest(t, free)
		}
		if t.granted != nil {
			t.granted.state = running
		} else if t.refusal == nil {
			t.position = q.position(t, still)
			still = append(still, t)
		}
		select {
		case t.changed <- struct{}{}:
		default:
		}
	}
	q.waiting = still
}

// emptiest returns the healthy card in a state that has the fewest runners, and so the most memory, or nil.
func (q *queue) emptiest(t *ticket, state seatState) (best *seat) {
	for _, s := range q.seats {
		if t.suits(s) && s.state == state && s.fault == nil && !s.suspect && (best == nil || s.residents < best.residents) {
			best = s
		}
	}
	return best
}

// position counts from 1. It is 0 for a job that waits only for a finished one to be cleared away.
func (q *queue) position(t *ticket, earlier []*ticket) int {
	position := 1
	for _, other := range earlier {
		if other.only == nil || t.suits(other.only) {
			position++
		}
	}
	if position == 1 && q.emptiest(t, clearing) != nil {
		return 0
	}
	return position
}

func (q *queue) startTest(s *seat) {
	s.state, s.fault = onTrial, nil
	q.box.dropSpares(s.card) // their contexts may not have outlived the trouble
	q.box.background(func() {
		err := q.test(s.card)
		q.update(func() {
			s.state, s.suspect = free, err != nil
			if err != nil {
				s.fault, s.failedAt = fmt.Errorf("%v failed its self-test: %w", s.card, err), time.Now()
			}
			q.keepSpare(s)
		})
	})
}
