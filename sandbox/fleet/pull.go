package fleet

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"stride/sandbox/broker"
)

const (
	// sitesEach is how many sweeps share a worker. They take turns at being timed.
	sitesEach = 2
	// A worker whose cores are all busy still looks for work at every glance, until so many jobs wait for each core.
	// Its sandbox runs a small cell ahead of long ones, and a worker with a free core has always taken the request first.
	glance, waitingPerCore = 100 * time.Millisecond, 4
	// pullTime bounds how long a pull that the broker has lost goes unnoticed.
	pullTime = 2 * beatEvery
)

// room says whether the worker wants a request from a lane now, or would take one that nobody else has.
func (w *worker) room(l lane) (wanted, bearable bool, changed <-chan struct{}) {
	load := w.box.Load()
	w.mu.Lock()
	defer w.mu.Unlock()
	count := func(test func(*visit) bool) (n int) {
		for _, v := range w.visits {
			if test(v) {
				n++
			}
		}
		return n
	}
	switch {
	case !l.servedBy(w.spaces):
	case !slices.Contains(w.rivals, l):
		wanted = true // nobody else could take it, and the sandbox's own queue is the fairer
	case l.onGPU():
		wanted = count(func(v *visit) bool { return v.lane == l && (v.fresh || v.waiting) }) == 0
	case l == sweepLane:
		wanted = count(func(v *visit) bool { return v.lane == l }) < sitesEach
	default:
		busy := count(func(v *visit) bool { return !v.lane.onGPU() && v.busy() })
		wanted, bearable = busy <= load.Cores && load.Waiting == 0, busy < (1+waitingPerCore)*load.Cores
	}
	return wanted, bearable, w.changed
}

// pull takes requests from a lane, one at a time, until ctx ends.
func (w *worker) pull(ctx context.Context, l lane) {
	stream, _ := jetstream.New(w.endpoint.conn) // it fails only on a bad option
	var consumer jetstream.Consumer
	for w.awaitRoom(ctx, l) {
		var err error
		if consumer == nil {
			consumer, err = stream.Consumer(ctx, broker.Stream, l.consumer(w.config.build))
		}
		if err == nil {
			err = w.pullOne(ctx, consumer, l)
		}
		if err != nil { // the broker is away, or no server has made the queue yet
			consumer = nil
			pause(ctx, beatEvery/4)
		}
	}
}

func (w *worker) awaitRoom(ctx context.Context, l lane) bool {
	for began := time.Now(); ctx.Err() == nil; {
		wanted, bearable, changed := w.room(l)
		if wanted || bearable && time.Since(began) >= glance {
			return true
		}
		var again <-chan time.Time
		if bearable {
			again = time.After(glance)
		}
		select {
		case <-changed:
		case <-again:
		case <-ctx.Done():
		}
	}
	return false
}

func (w *worker) pullOne(ctx context.Context, consumer jetstream.Consumer, l lane) (err error) {
	var batch jetstream.MessageBatch
	if wanted, _, _ := w.room(l); wanted {
		limited, cancel := context.WithTimeout(ctx, pullTime)
		defer cancel()
		batch, err = consumer.Fetch(1, jetstream.FetchContext(limited))
	} else {
		batch, err = consumer.FetchNoWait(1)
	}
	if err != nil {
		return err
	}
	for {
		select {
		case message, ok := <-batch.Messages():
			if !ok {
				return batch.Error()
			}
			w.accept(message, l)
		case <-ctx.Done():
			return nil // a request on its way here is delivered again
		}
	}
}

// accept opens a link. The request has then done its work: if the link never arrives, its server repeats it.
func (w *worker) accept(message jetstream.Msg, l lane) {
	defer func() { _ = message.Ack() }() // a second delivery is turned down
	var asked request
	if json.Unmarshal(message.Data(), &asked) != nil || len(asked.Link) != idLength || !strings.HasPrefix(asked.Server, broker.Servers+".") {
		return
	}
	link := w.endpoint.open(asked.Link, asked.Server)
	if link == nil {
		return
	}
	v := &visit{worker: w, link: link, lane: l, fresh: true}
	w.update(func() { w.visits = append(w.visits, v) })
	if w.endpoint.publish(link.peer, frame{kind: acceptance, link: link.id, data: encode(w.machine)}) != nil {
		link.drop(errBrokerAway)
	}
	w.tasks.Go(v.serve)
}
