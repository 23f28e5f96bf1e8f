package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"stride/runtime/protocol"
	"stride/sandbox"
)

// noticeEvery is how long a wait goes unmentioned, and how often its position is looked at.
const noticeEvery = 250 * time.Millisecond

// A line is the server's side of a link, from before there is one. Calls on it take turns.
type line struct {
	client *Client
	lane   lane
	space  protocol.Space
	first  *order
	turn   chan struct{}

	mu      sync.Mutex
	entered *ticket
	hungUp  bool
}

func (c *Client) newLine(l lane, space protocol.Space, first *order) *line {
	return &line{client: c, lane: l, space: space, first: first, turn: make(chan struct{}, 1)}
}

// ticket enters the queue if the line has not yet. It is nil once the line has been hung up.
func (l *line) ticket() *ticket {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hungUp {
		return nil
	} else if l.entered == nil {
		l.entered = l.client.fleet.queue.enter(l.lane, l.first)
	}
	return l.entered
}

// link is nil until a worker has accepted.
func (l *line) link() *link {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.entered != nil {
		select {
		case <-l.entered.accepted:
			return l.entered.link
		default:
		}
	}
	return nil
}

func (l *line) hangUp() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hungUp = true; l.entered != nil {
		l.client.fleet.queue.leave(l.entered)
	}
}

// await returns when there is a link.
func (l *line) await(ctx context.Context, report func(protocol.Report)) error {
	fleet := l.client.fleet
	var told protocol.Waiting
	tell := func(place protocol.Waiting) {
		if place != told && report != nil {
			told = place
			report(protocol.Report{Waiting: &place})
		}
	}
	for {
		if cause := fleet.offers(l.space); cause != nil && l.link() == nil {
			return sandbox.Absence{Cause: cause}
		}
		t := l.ticket()
		if t == nil {
			return context.Canceled
		}
		select {
		case <-t.accepted:
			if t.link == nil {
				return context.Canceled
			}
			tell(protocol.Waiting{})
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(noticeEvery):
		}
		place := protocol.Waiting{Position: fleet.queue.position(t), For: "a worker"}
		if workers, _ := fleet.Serving(l.space); workers == 0 && fleet.Shared() {
			if place.For = "a worker with " + string(l.space) + " to join"; l.client != &fleet.Client {
				l.client.note(&Loss{})
				return fmt.Errorf("no worker has %s just now", l.space)
			}
		}
		tell(place)
	}
}

// call sends an order, passes on its reports, and returns its last answer. Cancelling ctx interrupts it.
func (l *line) call(ctx context.Context, sent order, report func(protocol.Report)) (answer, error) {
	if err := l.await(ctx, report); err != nil {
		return answer{}, err
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return answer{}, ctx.Err()
	}
	link := l.link()
	if err := link.send(sent); err != nil {
		return answer{}, l.lost(err, false)
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		_ = link.send(order{Interrupt: true}) // the link's end interrupts too
	})
	defer func() {
		if !stop() {
			<-interrupted // or it could strike the next order
		}
	}()
	for {
		var reply answer
		switch err := link.receive(&reply); {
		case err != nil:
			return answer{}, l.lost(err, sent.Job != nil)
		case reply.Failure != "":
			return answer{}, cmp.Or(ctx.Err(), errors.New(reply.Failure))
		case reply.Report == nil:
			return reply, nil
		case report != nil:
			report(*reply.Report)
		}
	}
}

func (l *line) lost(cause error, running bool) error {
	if errors.Is(cause, errClosed) {
		return context.Canceled
	} else if errors.Is(cause, errUnreadable) {
		return cause // it would happen again, so it is the job's failure and no loss
	}
	name := l.entered.machine.Name
	l.client.note(&Loss{
		Worker: name, Silent: running && errors.Is(cause, errSilent),
		address: l.link().peer, at: time.Now(), reconnects: l.client.fleet.endpoint.conn.Stats().Reconnects,
	})
	return fmt.Errorf("the worker that was running this, %s, was lost (%w); run it again", name, cause)
}

// run is call for a job. The answer always has a Result.
func (l *line) run(ctx context.Context, sent order, report func(protocol.Report)) answer {
	sent.Job.Owner = cmp.Or(l.client.owner, sent.Job.Owner)
	reply, err := l.call(ctx, sent, report)
	if reply.Result == nil {
		reply.Result = new(sandbox.Unfinished(ctx, cmp.Or(err, errors.New("the worker gave no result"))))
	}
	return reply
}

// machine is for a line that has a link.
func (l *line) machine() sandbox.Machine { return l.entered.machine.machine(l.link()) }
