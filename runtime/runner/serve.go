// Package runner is the sandboxed side of the protocol: it takes jobs, and runs
// them on the front end, the interpreter and the host back end.
package runner

import (
	"errors"
	"io"
	"runtime"
	"sync"

	"stride/runtime/backend"
	"stride/runtime/front"
	"stride/runtime/interp"
	"stride/runtime/protocol"
	"stride/runtime/sim"
	"stride/runtime/tools"
)

// A runner is the state that lasts from job to job.
type runner struct {
	cores   int
	reports *reporter
	session *front.Session
	host    *backend.Host
	machine *interp.Machine
	card    *card
	views   tools.Ledger
	// bound says that a job has fixed the session's family of spaces.
	bound bool
	// simulator is set in a runner of the sim family.
	simulator *sim.Device

	mu        sync.Mutex
	compiles  int
	libraries map[int]chan protocol.Library
}

// Serve answers commands until in ends. A process serves one stream at a time, since it has one runtime.
func Serve(in io.Reader, out io.Writer) error {
	r := &runner{reports: newReporter(out), session: front.NewSession(), libraries: map[int]chan protocol.Library{}}
	// Without an idle processor, Go's scheduler takes one from each worker that is in C, and wakes threads that then compete with it.
	r.cores = runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(r.cores + 1))
	r.card = startCard()
	r.host = backend.NewHost(r.compile, r.cores)
	r.machine = interp.New(r.session.SSA, r.host)

	defer runtime.KeepAlive(collectSeldom())

	jobs := make(chan *protocol.Job, 1)
	var readErr error
	go func() {
		defer close(jobs)
		readErr = r.listen(protocol.NewReceiver[protocol.Command](in), jobs)
		r.machine.Stop(protocol.Stop{Verdict: protocol.Interrupted, Message: "the supervisor has gone"})
	}()
	var rest resting
	for job := <-jobs; job != nil; job = rest.until(jobs) {
		result := r.run(job)
		if err := r.reports.send(protocol.Report{Result: &result}); err != nil || r.card.lost() {
			return err
		}
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}

func (r *runner) listen(commands *protocol.Receiver[protocol.Command], jobs chan<- *protocol.Job) error {
	for {
		command, err := commands.Receive()
		switch {
		case err != nil:
			return err
		case command.Job != nil:
			r.machine.Resume()
			jobs <- command.Job
		case command.Stop != nil:
			r.machine.Stop(*command.Stop)
		case command.Library != nil:
			r.deliver(*command.Library)
		}
	}
}

func (r *runner) compile(source string) <-chan protocol.Library {
	answer := make(chan protocol.Library, 1)
	r.mu.Lock()
	r.compiles++
	id := r.compiles
	r.libraries[id] = answer
	r.mu.Unlock()
	r.reports.report(protocol.Report{Compile: &protocol.Compile{ID: id, Source: source}})
	return answer
}

func (r *runner) deliver(library protocol.Library) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if answer, ok := r.libraries[library.ID]; ok {
		answer <- library
		delete(r.libraries, library.ID)
	}
}
