// Package sandbox runs a learner's code in a child process that can reach
// nothing, and holds it to limits.
//
// The child, a runner, is this same binary, so main and every TestMain begin
// with [ServeIfChild]. Landlock, or else a set of namespaces, takes away its files
// before it is executed, and it puts a seccomp allow-list on itself before it
// reads a job. None of that needs root. The container sandbox starts the same
// runner in the same way, but from a keeper inside a container of its own.
//
// The supervisor, which is the calling process, trusts nothing that a runner
// says. It keeps the clock, watches memory and counts output from outside. It
// also runs the C compiler for the runner, confined in the same way, and alone
// writes the cache of compiled kernels. It never loads a GPU's driver, but it
// hands out the cards: each job has one alone, and the others queue. Jobs queue
// for cores and memory too, and idle runners are put away when memory is short.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"stride/runtime/omp"
	"stride/runtime/protocol"
)

// Sandbox starts runners. It is safe for concurrent use. A process should have
// only one, since sandboxes do not know of each other's use of a GPU.
type Sandbox struct {
	config    Config
	isolation isolation
	libraries *libraries
	engine    *engine // nil in the process sandbox
	spares    spares
	room      *room
	queues    map[protocol.Space]func() *queue

	life context.Context // ends with Close
	end  context.CancelFunc

	// A sync.WaitGroup would not do, since a task may start while Close waits.
	quiet *sync.Cond // guards tasks, and is signalled when one ends
	tasks int
}

// New returns a Sandbox, or says why this machine cannot isolate a process in that way.
func New(config Config) (*Sandbox, error) {
	config = config.WithDefaults()
	compiler, err := findCompiler(config.Compiler)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{config: config, quiet: sync.NewCond(new(sync.Mutex)), queues: map[protocol.Space]func() *queue{}}
	var unconfined error
	s.isolation, unconfined = prepareIsolation(config.Kind)
	switch config.Kind {
	case Unconfined:
		compiler = nil
	case Process, Namespaces:
		if unconfined != nil {
			return nil, fmt.Errorf("refusing to run programs without isolation: %w", unconfined)
		}
	case Container:
		if s.engine, err = connect(config, s.background); err != nil {
			return nil, err
		}
		if unconfined != nil {
			compiler = nil // it would run outside the container
		}
	default:
		return nil, fmt.Errorf("there is no %s sandbox", config.Kind)
	}
	if compiler != nil {
		compiler.isolation = s.isolation
	}
	s.libraries = newLibraries(compiler, cache{config.CacheDir, cacheBytes})
	here := omp.ThisMachine()
	s.room = newRoom(here.Cores, cmp.Or(config.TotalMemory, cmp.Or(here.Memory(), assumedMemory)/4*3))
	s.life, s.end = context.WithCancel(context.Background())
	for _, space := range []protocol.Space{protocol.CUDA, protocol.HIP} {
		s.queues[space] = sync.OnceValue(func() *queue {
			cards, err := s.findCards(machine{os.DirFS("/"), os.LookupEnv, mayUse}, space)
			return s.newQueue(cards, err, s.testCard)
		})
	}
	if s.engine != nil {
		s.background(func() { s.engine.sweepUntil(s.life) })
	}
	return s, nil
}

// Close kills every runner, those started ahead of need too, and waits until their containers are gone.
func (s *Sandbox) Close() {
	s.end()
	s.quiet.L.Lock()
	defer s.quiet.L.Unlock()
	for s.tasks > 0 {
		s.quiet.Wait()
	}
}

// background runs a task, for which Close waits.
func (s *Sandbox) background(task func()) {
	count := func(change int) {
		s.quiet.L.Lock()
		defer s.quiet.L.Unlock()
		s.tasks += change
		s.quiet.Broadcast()
	}
	count(1)
	go func() {
		defer count(-1)
		task()
	}()
}

// Prepare has a long-lived sandbox get ready, in the background, for runners
// with these limits in these spaces. It passes over a space that does not work here.
func (s *Sandbox) Prepare(limits Limits, spaces ...protocol.Space) {
	if !s.config.LongLived || limits.validate() != nil {
		return
	}
	for _, space := range spaces {
		if space.NeedsGPU() {
			s.queues[space]().prepare(limits)
		} else if s.engine != nil {
			s.stock(s.specFor(limits, card{space: space}), spareContainers)
		}
	}
}

// Offers says why jobs for a space would be Unavailable, as far as that is known without running one.
func (s *Sandbox) Offers(space protocol.Space) error {
	switch {
	case space.NeedsGPU():
		return s.queues[space]().usable()
	case s.engine != nil:
		return s.engine.checkImage(space)
	}
	return nil
}

// Compiler names the C compiler of CPU kernels, with its version, and gives its flags. The name is empty if there is none.
func (s *Sandbox) Compiler() (name string, flags []string) {
	c := s.libraries.compiler
	if c == nil {
		return "", nil
	}
	return c.version(), slices.Clone(c.flags)
}

// Run runs one job in a fresh runner, as [Runner.Run] does.
func (s *Sandbox) Run(ctx context.Context, limits Limits, job protocol.Job, report func(protocol.Report)) protocol.Result {
	runner, err := s.Start(limits, job.Space)
	if _, ok := errors.AsType[*imageError](err); ok {
		return failure(protocol.Unavailable, err.Error())
	} else if err != nil {
		return internalFailure(err)
	}
	runner.once = true
	if job.Space.NeedsGPU() {
		// The driver is slow to let go of a process, and only the card's next job need wait for that.
		defer s.background(runner.Close)
	} else {
		defer runner.Close()
	}
	return runner.Run(ctx, job, report)
}

func failure(verdict protocol.Verdict, message string) protocol.Result {
	return protocol.Result{Verdict: verdict, Diagnostics: []protocol.Diagnostic{{Message: message}}}
}

func internalFailure(err error) protocol.Result {
	return failure(protocol.Internal, err.Error())
}
