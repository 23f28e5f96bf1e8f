package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"stride/runtime/protocol"
)

// absentBeats of silence take a worker off the roster.
const absentBeats = 5

// roster is the workers that have been heard of lately, by address.
type roster struct {
	build string

	mu      sync.Mutex
	members map[string]*member
	// lacks is what the last worker said, which is all there is to know where there can be only one.
	lacks map[protocol.Space]string
	// seen are the lanes that have ever had a worker.
	seen []lane
}

type member struct {
	WorkerStatus
	heard   time.Time
	silence int
}

// greet hears a worker's status, and tells it whether it is alone in its lanes.
func (f *Fleet) greet(message *nats.Msg) {
	var status WorkerStatus
	if json.Unmarshal(message.Data, &status) != nil {
		return
	}
	isNew := f.roster.note(message.Reply, status)
	switch {
	case isNew && status.Build != f.config.build:
		f.log.Warn("refused a worker of another build", "worker", status.Name, "its build", status.Build, "this build", f.config.build)
	case isNew:
		f.log.Info("a worker has joined", "worker", status.Name, "spaces", status.Spaces, "cores", status.Cores)
	}
	rivals := slices.DeleteFunc(lanes(), func(l lane) bool {
		workers, _ := f.roster.serving(l)
		return workers < 2
	})
	_ = f.endpoint.publish(message.Reply, frame{kind: greeting, data: encode(welcome{f.config.build, rivals})}) // it will ask again
}

func (r *roster) note(address string, status WorkerStatus) (isNew bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.members == nil {
		r.members = map[string]*member{}
	}
	isNew = r.members[address] == nil
	r.members[address] = &member{WorkerStatus: status, heard: time.Now()}
	if status.Build == r.build {
		r.lacks = status.Lacks
		for _, l := range lanes() {
			if l.servedBy(status.Spaces) && !slices.Contains(r.seen, l) {
				r.seen = append(r.seen, l)
			}
		}
	}
	return isNew
}

func (r *roster) age(log *slog.Logger) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for address, m := range r.members {
		if m.silence++; m.silence > absentBeats {
			delete(r.members, address)
			log.Info("a worker has gone", "worker", m.Name, "drained", m.Gone)
		}
	}
}

func (r *roster) heard(address string) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := r.members[address]; m != nil {
		return m.heard
	}
	return time.Time{}
}

func (r *roster) list() (workers, refused []WorkerStatus) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if m.Build != r.build {
			refused = append(refused, m.WorkerStatus)
		} else if !m.Gone {
			workers = append(workers, m.WorkerStatus)
		}
	}
	for _, list := range [][]WorkerStatus{workers, refused} {
		slices.SortFunc(list, func(a, b WorkerStatus) int { return cmp.Compare(a.Name, b.Name) })
	}
	return workers, refused
}

func (r *roster) serving(l lane) (workers, cores int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if m.Build == r.build && !m.Draining && l.servedBy(m.Spaces) {
			workers, cores = workers+1, cores+m.Cores
		}
	}
	return workers, cores
}

// Serving counts the workers that take new jobs for a space just now, and their cores.
func (f *Fleet) Serving(space protocol.Space) (workers, cores int) {
	if !f.queue.ready() {
		return 0, 0
	}
	l, _ := laneOf(space)
	return f.roster.serving(l)
}

// offers is nil if a worker has the space, or one is to be waited for.
func (f *Fleet) offers(space protocol.Space) error {
	l, _ := laneOf(space)
	f.roster.mu.Lock()
	defer f.roster.mu.Unlock()
	switch lack := f.roster.lacks[space]; {
	case !f.Shared() && lack != "":
		return errors.New(lack)
	case !f.Shared() || !space.NeedsGPU() || slices.Contains(f.config.Expect, space) || slices.Contains(f.roster.seen, l):
		return nil
	}
	return fmt.Errorf("no GPU here: none of this server's workers has %s", space)
}

// Loss is a worker that was lost to a job.
type Loss struct {
	Worker string
	// Silent says that it fell silent while the job was there. It did not hand the job back, and the broker was not away.
	Silent bool

	address    string
	at         time.Time
	reconnects uint64
}

// Died waits to see whether a worker that fell silent is heard of again, which takes some seconds. Doubt gives false.
func (f *Fleet) Died(ctx context.Context, loss Loss) bool {
	for range 2 * absentBeats {
		// What it said just before the loss may be read just after.
		if !loss.Silent || !pause(ctx, beatEvery) || f.roster.heard(loss.address).Sub(loss.at) > beatEvery/2 {
			return false
		}
	}
	return f.endpoint.conn.IsConnected() && f.endpoint.conn.Stats().Reconnects == loss.reconnects
}
