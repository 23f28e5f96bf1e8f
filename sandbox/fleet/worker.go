package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"stride/runtime/omp"
	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/sandbox/broker"
)

// Box is a worker's machine, as a [sandbox.Sandbox] is.
type Box interface {
	sandbox.Host
	Machine() sandbox.Machine
	Load() sandbox.Load
}

// WorkerConfig says what a worker does.
type WorkerConfig struct {
	// Name is the host's, if it is empty.
	Name string
	// Spaces are all that work, if there are none.
	Spaces []protocol.Space
	// Drain is how long jobs have to finish, once the worker is to stop.
	Drain time.Duration

	build string // set by tests
}

const (
	// surveyBeats spaces the checks of which spaces work, which may ask a Docker engine.
	surveyBeats = 10
	// refusedBeats with no server but those of other builds make a worker give up.
	refusedBeats = 3
)

var errHandedBack = errors.New("it is shutting down")

type worker struct {
	config   WorkerConfig
	box      Box
	log      *slog.Logger
	endpoint *endpoint
	machine  description
	cpu      string
	// exams is held in part by each exam, and whole by a site that is to be alone.
	exams  *semaphore.Weighted
	tasks  sync.WaitGroup
	joined sync.Once

	mu             sync.Mutex
	changed        chan struct{} // closed and replaced when there may be more room
	visits         []*visit
	finished       int
	spaces         []protocol.Space
	lacks          map[protocol.Space]string
	rivals         []lane
	draining, gone bool
	// stranger is the build of a server that is not ours. refusals counts the beats since one of ours spoke, if such a one has.
	stranger string
	refusals int
}

// Work runs servers' jobs until ctx ends, and then drains. It waits for a broker that is away.
func Work(ctx context.Context, config WorkerConfig, remote broker.Remote, box Box, log *slog.Logger) error {
	config.build = cmp.Or(config.build, thisBuild())
	w, err := newWorker(config, box, func(options ...nats.Option) (*nats.Conn, error) { return remote.Dial(log, options...) }, log)
	if err != nil {
		return err
	}
	log.Info("looking for a server", "broker", remote.URL)
	if err = w.work(ctx); errors.Is(err, nats.ErrAuthorization) || errors.Is(err, nats.ErrAuthRevoked) {
		return remote.Refused()
	}
	return err
}

func newWorker(config WorkerConfig, box Box, dial dialer, log *slog.Logger) (_ *worker, err error) {
	machine := box.Machine()
	w := &worker{
		config: config, box: box, log: log, exams: semaphore.NewWeighted(allExams), changed: make(chan struct{}),
		machine: description{Name: cmp.Or(config.Name, machine.Name), CPUs: machine.CPUs, Cores: machine.Cores, Environment: map[string]string{}},
		cpu:     cmp.Or(machine.Field("proc/cpuinfo", "model name"), runtime.GOARCH),
	}
	w.machine.Compiler, w.machine.Flags = machine.Compiler()
	for _, name := range omp.Variables() {
		w.machine.Environment[name] = machine.Getenv(name)
	}
	w.survey()
	for _, space := range config.Spaces {
		if lack := w.lacks[space]; lack != "" {
			return nil, fmt.Errorf("this worker cannot offer %s: %s", space, lack)
		}
	}
	if w.endpoint, err = connect(dial, broker.Workers, log); err != nil {
		return nil, err
	}
	_, err = w.endpoint.conn.Subscribe(w.endpoint.address+lookSuffix, func(message *nats.Msg) { show(machine.Files, message) })
	if err = cmp.Or(err, w.endpoint.listen(w.greeted)); err != nil {
		w.endpoint.close(err)
		return nil, err
	}
	return w, nil
}

// survey finds the spaces that work. A GPU may stop doing so.
func (w *worker) survey() {
	var spaces []protocol.Space
	lacks := map[protocol.Space]string{}
	for _, space := range protocol.Spaces() {
		if w.config.Spaces != nil && !slices.Contains(w.config.Spaces, space) {
			continue
		} else if err := w.box.Offers(space); err != nil {
			lacks[space] = err.Error()
		} else {
			spaces = append(spaces, space)
		}
	}
	w.update(func() { w.spaces, w.lacks = spaces, lacks })
}

func (w *worker) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	close(w.changed)
	w.changed = make(chan struct{})
}

func (w *worker) greeted(f frame, _ string) bool {
	var server welcome
	if f.kind != greeting || json.Unmarshal(f.data, &server) != nil {
		return false
	}
	w.update(func() {
		if w.stranger = server.Build; server.Build == w.config.build {
			w.joined.Do(func() {
				w.log.Info("joined", "name", w.machine.Name, "spaces", w.spaces, "cores", w.machine.Cores, "compiler", w.machine.Compiler)
			})
			w.rivals, w.stranger, w.refusals = server.Rivals, "", 0
		}
	})
	return true
}

func (w *worker) status() WorkerStatus {
	load := w.box.Load()
	w.mu.Lock()
	defer w.mu.Unlock()
	status := WorkerStatus{
		Name: w.machine.Name, Build: w.config.build, Spaces: w.spaces, Lacks: w.lacks, CPU: w.cpu, Cores: w.machine.Cores, Compiler: w.machine.Compiler,
		Runners: load.Runners, Memory: load.Memory, Held: load.Held, Finished: w.finished, Draining: w.draining, Gone: w.gone,
	}
	for _, v := range w.visits {
		if v.running {
			status.Jobs++
		}
	}
	return status
}

func (w *worker) announce() {
	_ = w.endpoint.conn.PublishRequest(broker.Roster, w.endpoint.address, encode(w.status())) // there is another at the next beat
}

func (w *worker) work(ctx context.Context) error {
	pulling, stopPulling := context.WithCancelCause(ctx)
	defer stopPulling(nil)
	beating, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var pullers, beaters sync.WaitGroup
	w.announce()
	for _, l := range lanes() {
		pullers.Go(func() { w.pull(pulling, l) })
	}
	pullers.Go(func() {
		for pause(pulling, surveyBeats*beatEvery) {
			w.survey()
		}
	})
	beaters.Go(func() {
		everyBeat(beating, func() {
			w.endpoint.beat()
			w.tellOfExpiries()
			w.announce()
			if err := w.refusal(); err != nil {
				stopPulling(err)
			}
		})
	})
	select {
	case <-pulling.Done():
	case <-w.endpoint.hungUp:
		stopPulling(fmt.Errorf("the broker has hung up: %w", cmp.Or(w.endpoint.conn.LastError(), nats.ErrConnectionClosed)))
	}

	w.update(func() { w.draining = true })
	w.announce()
	deadline := time.Now().Add(w.config.Drain)
	pullers.Wait()
	w.drain(deadline)
	stopBeating()
	beaters.Wait()
	w.update(func() { w.gone = true })
	w.announce()
	w.endpoint.close(errHandedBack)
	w.tasks.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(pulling)
}

func (w *worker) refusal() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stranger == "" {
		return nil
	} else if w.refusals++; w.refusals < refusedBeats {
		return nil
	}
	return fmt.Errorf("the server runs Stride %s, and this worker %s; marks depend on the build, so give both the same", w.stranger, w.config.build)
}

// drain returns when no job is left, or at the deadline. Idle notebooks are handed back, and start afresh elsewhere.
func (w *worker) drain(deadline time.Time) {
	const betweenCells = 500 * time.Millisecond
	for time.Now().Before(deadline) {
		w.mu.Lock()
		left := len(w.visits)
		idle := slices.DeleteFunc(slices.Clone(w.visits), func(v *visit) bool { return v.busy() || time.Since(v.lastUsed) < betweenCells })
		w.mu.Unlock()
		if left == 0 {
			return
		}
		for _, v := range idle {
			v.link.close(errHandedBack)
		}
		time.Sleep(betweenCells / 10)
	}
}
