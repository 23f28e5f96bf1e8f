// Package fleet is a [sandbox.Host] whose runners are on workers, and the worker itself.
//
// A server that wants a runner, or a machine for a sweep, puts a request in a lane of a JetStream
// work queue. A worker pulls from the lanes of its spaces while it has room, and opens a link to
// that server over core NATS. Jobs go down the link and reports come back. Both sides only dial out.
//
// The broker is trusted with nothing that matters. Its queue is in memory, and a server repeats a
// request until a link arrives. A link that loses a message, its peer or the broker ends, and takes
// its runner along: a notebook then starts afresh, and a marking is repeated from the database.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"stride/runtime/protocol"
	"stride/sandbox/broker"
)

// Config says how a server reaches workers. The zero Config has a broker that only this process can use.
type Config struct {
	// Listen is the HOST:PORT at which the embedded broker accepts workers.
	Listen string
	// External is used in place of the embedded broker, if it has a URL.
	External broker.Remote
	// Expect names GPU spaces whose jobs wait for a worker, even before one has ever come.
	Expect []protocol.Space

	build string // set by tests
}

// Fleet is a server's workers. It is safe for concurrent use.
type Fleet struct {
	Client
	config   Config
	log      *slog.Logger
	embedded *broker.Broker
	endpoint *endpoint
	own      *worker
	stop     context.CancelFunc
	tasks    sync.WaitGroup

	roster roster
	queue  queue
}

// Open starts a Fleet, which the caller must Close. Unless box is nil, this process is one of its workers.
func Open(ctx context.Context, config Config, folder broker.Folder, box Box, log *slog.Logger) (_ *Fleet, err error) {
	config.build = cmp.Or(config.build, thisBuild())
	f := &Fleet{config: config, log: log}
	f.fleet = f
	if box == nil && !f.Shared() {
		return nil, errors.New("a server without a worker of its own needs --workers or --nats, or nothing could run")
	} else if config.Expect != nil && !f.Shared() {
		return nil, errors.New("--expect needs --workers or --nats, or no worker could come")
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	f.stop = stop
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	dial := func(options ...nats.Option) (*nats.Conn, error) {
		// A server has its pages to serve, so it outlasts a broker that has forgotten it.
		return config.External.Dial(log, append(options, nats.IgnoreAuthErrorAbort())...)
	}
	if config.External.URL == "" {
		if f.embedded, err = broker.Embed(folder, config.Listen, log); err != nil {
			return nil, err
		}
		dial = f.embedded.Dial
	}
	if err = f.connect(life, dial); err != nil {
		return nil, err
	} else if box == nil {
		return f, nil
	}

	if f.own, err = newWorker(WorkerConfig{build: config.build}, box, dial, log); err != nil {
		return nil, err
	}
	f.own.joined.Do(func() {})                            // which is no news
	f.roster.note(f.own.endpoint.address, f.own.status()) // so that the first page need not wait for a beat
	f.tasks.Go(func() { _ = f.own.work(life) })           // its server cannot refuse it
	return f, nil
}

func (f *Fleet) connect(life context.Context, dial dialer) error {
	endpoint, err := connect(dial, broker.Servers, f.log)
	if err != nil {
		return err
	}
	f.endpoint, f.queue.endpoint, f.queue.build, f.roster.build = endpoint, endpoint, f.config.build, f.config.build
	if f.queue.stream, err = jetstream.New(endpoint.conn); err != nil {
		return err
	}
	if _, err = endpoint.conn.Subscribe(broker.Roster, f.greet); err != nil {
		return err
	}
	if err = endpoint.listen(f.queue.accept); err != nil {
		return err
	}
	if err = f.queue.declare(life); f.embedded != nil && err != nil {
		return fmt.Errorf("making the work queue: %w", err)
	}
	f.tasks.Go(func() { everyBeat(life, func() { endpoint.beat(); f.roster.age(f.log) }) })
	f.tasks.Go(func() { everyBeat(life, func() { f.queue.tend(life, f.log) }) })
	return nil
}

func everyBeat(ctx context.Context, act func()) {
	for pause(ctx, beatEvery) {
		act()
	}
}

// pause says whether ctx is still alive after a while.
func pause(ctx context.Context, while time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(while):
	}
	return ctx.Err() == nil
}

// Close ends this server's runners, wherever they are.
func (f *Fleet) Close() {
	f.stop()
	f.tasks.Wait()
	if f.endpoint != nil {
		f.queue.close()
		f.endpoint.close(errClosed)
	}
	if f.embedded != nil {
		f.embedded.Close()
	}
}

// Shared says that workers on other machines may join.
func (f *Fleet) Shared() bool { return f.config.Listen != "" || f.config.External.URL != "" }

// URL is where workers find the embedded broker. It is empty if there is none that they can reach.
func (f *Fleet) URL() string {
	if f.embedded == nil {
		return ""
	}
	return f.embedded.URL()
}

// Status is a Fleet at one moment.
type Status struct {
	// Connected says that the broker is there, and has the work queue.
	Connected bool
	// Workers are in the order of their names. Refused are those of another build.
	Workers, Refused []WorkerStatus
	Queues           []QueueStatus
}

// QueueStatus counts this server's requests in one lane, and the workers that serve it.
type QueueStatus struct {
	Name             string
	Waiting, Workers int
	Longest          time.Duration
}

// Status asks nobody, so it is quick.
func (f *Fleet) Status() Status {
	status := Status{Connected: f.queue.ready()}
	status.Workers, status.Refused = f.roster.list()
	for _, l := range lanes() {
		waiting, longest := f.queue.depth(l)
		workers, _ := f.roster.serving(l)
		status.Queues = append(status.Queues, QueueStatus{string(l), waiting, workers, longest})
	}
	return status
}
