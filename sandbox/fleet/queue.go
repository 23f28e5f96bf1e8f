package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"stride/sandbox/broker"
)

// queue is a server's requests that no worker has accepted yet.
type queue struct {
	endpoint *endpoint
	stream   jetstream.JetStream
	build    string
	// declared is 1 more than the connection's count of reconnects when the stream was last made, or 0 if that failed.
	declared  atomic.Uint64
	complaint string

	mu      sync.Mutex
	waiting []*ticket
	closed  bool
}

// A ticket is one request. Its link and machine are set before accepted is closed, unless the fleet has been closed.
type ticket struct {
	id    string
	lane  lane
	since time.Time
	// first is sent as soon as there is a link.
	first *order

	accepted chan struct{}
	link     *link
	machine  description
}

func (q *queue) enter(l lane, first *order) *ticket {
	t := &ticket{id: newID(), lane: l, since: time.Now(), first: first, accepted: make(chan struct{})}
	q.mu.Lock()
	if q.closed {
		close(t.accepted)
	} else {
		q.waiting = append(q.waiting, t)
	}
	q.mu.Unlock()
	q.post(t)
	return t
}

// post does not wait to hear that the request is stored, since tend repeats it. A subject holds one message, so a repeat keeps its place.
func (q *queue) post(t *ticket) {
	_ = q.endpoint.conn.Publish(t.lane.subject(q.build, t.id), encode(request{q.endpoint.address, t.id}))
}

// leave ends a ticket's wait or its link. A request that stays in the stream is turned down when a worker accepts it.
func (q *queue) leave(t *ticket) {
	q.mu.Lock()
	if i := slices.Index(q.waiting, t); i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
		close(t.accepted)
	}
	q.mu.Unlock()
	if t.link != nil {
		t.link.close(errClosed)
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range q.waiting {
		close(t.accepted)
	}
	q.waiting, q.closed = nil, true
}

// accept gives a ticket to the first worker that asks for it.
func (q *queue) accept(f frame, peer string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.IndexFunc(q.waiting, func(t *ticket) bool { return t.id == f.link })
	if i < 0 || f.kind != acceptance || json.Unmarshal(f.data, &q.waiting[i].machine) != nil {
		return q.endpoint.find(f.link, peer) != nil
	}
	t := q.waiting[i]
	q.waiting, t.link = slices.Delete(q.waiting, i, i+1), q.endpoint.open(t.id, peer)
	if t.first != nil {
		_ = t.link.send(t.first) // it is far smaller than the window, and a failure ends the link
	}
	close(t.accepted)
	return true
}

// position counts from 1, among this server's requests.
func (q *queue) position(t *ticket) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	position := 1
	for _, other := range q.waiting[:max(slices.Index(q.waiting, t), 0)] {
		if other.lane == t.lane {
			position++
		}
	}
	return position
}

func (q *queue) depth(l lane) (waiting int, longest time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range q.waiting {
		if t.lane == l {
			waiting, longest = waiting+1, max(longest, time.Since(t.since))
		}
	}
	return waiting, longest
}

func (q *queue) ready() bool {
	return q.endpoint.conn.IsConnected() && q.declared.Load() == 1+q.endpoint.conn.Stats().Reconnects
}

// tend puts back whatever a broker or a worker has lost.
func (q *queue) tend(ctx context.Context, log *slog.Logger) {
	q.mu.Lock()
	overdue := slices.DeleteFunc(slices.Clone(q.waiting), func(t *ticket) bool { return time.Since(t.since) < beatEvery })
	q.mu.Unlock()
	if !q.endpoint.conn.IsConnected() || q.ready() && len(overdue) == 0 {
		return
	}
	if err := q.declare(ctx); err == nil {
		q.complaint = ""
	} else if err.Error() != q.complaint && ctx.Err() == nil {
		q.complaint = err.Error()
		log.Error("making the work queue, which needs JetStream and a server's credential", "error", err)
	}
	for _, t := range overdue {
		q.post(t)
	}
}

// declare makes the stream and this build's consumers, where they are missing.
func (q *queue) declare(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	reconnects := q.endpoint.conn.Stats().Reconnects
	stream, err := q.stream.Stream(ctx, broker.Stream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = q.createStream(ctx)
	}
	for _, l := range lanes() {
		if err != nil {
			break
		} else if _, err = stream.Consumer(ctx, l.consumer(q.build)); errors.Is(err, jetstream.ErrConsumerNotFound) {
			_, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
				Durable: l.consumer(q.build), FilterSubject: l.subject(q.build, "*"),
				AckPolicy: jetstream.AckExplicitPolicy, AckWait: 2 * beatEvery, InactiveThreshold: 24 * time.Hour, MaxWaiting: 1 << 14,
			})
		}
	}
	if err != nil {
		q.declared.Store(0)
		return err
	}
	q.declared.Store(1 + reconnects)
	return nil
}

func (q *queue) createStream(ctx context.Context) (jetstream.Stream, error) {
	config := jetstream.StreamConfig{
		Name: broker.Stream, Subjects: []string{broker.Jobs + ".>"}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
		Discard: jetstream.DiscardNew, DiscardNewPerSubject: true, MaxMsgsPerSubject: 1, MaxBytes: 32 << 20, MaxAge: time.Hour,
	}
	if q.endpoint.conn.ConnectedClusterName() != "" {
		config.Replicas = 3 // with one, the queue would be away for as long as its node
	}
	return q.stream.CreateStream(ctx, config)
}
