package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"

	"stride/runtime/protocol"
)

// Runner is a sandboxed process. It serves one Program or Exam job, or any
// number of Cell and Editor jobs. It is safe for concurrent use: jobs take turns.
type Runner struct {
	config    Config
	limits    Limits
	libraries *libraries
	process   *process
	memory    memoryGauge
	stderr    headBuffer

	turn      chan struct{} // holds a token while a job runs
	commands  chan protocol.Command
	reports   chan protocol.Report // closed when the runner has no more to say
	babble    error                // why, if not the end of the stream; set before reports is closed
	compiling atomic.Int32

	life   context.Context // ends when the process is killed or has exited
	end    context.CancelFunc
	closed atomic.Bool
	tasks  sync.WaitGroup
}

// Start starts a runner for a space, which the caller must Close. It does not wait for the
// runner to be ready, so starting one ahead of need hides its start-up time.
func (s *Sandbox) Start(limits Limits, space protocol.Space) (*Runner, error) {
	if err := limits.validate(); err != nil {
		return nil, err
	}
	r := &Runner{
		config:    s.config,
		limits:    limits,
		libraries: s.libraries,
		turn:      make(chan struct{}, 1),
		commands:  make(chan protocol.Command, 2*maxPendingCompiles),
		reports:   make(chan protocol.Report),
	}
	r.life, r.end = context.WithCancel(context.Background())
	commands, reports, err := r.spawn(card{space: space})
	if err != nil {
		r.end()
		return nil, fmt.Errorf("starting a runner: %w", err)
	}
	r.memory = memoryGauge{process: r.process}
	r.tasks.Go(func() { r.write(commands) })
	r.tasks.Go(func() { r.read(reports) })
	return r, nil
}

// spawn starts the process and returns the supervisor's ends of its pipes.
func (r *Runner) spawn(gpu card) (commands, reports *os.File, err error) {
	childCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer discard(childCommands)
	reports, childReports, err := os.Pipe()
	if err != nil {
		discard(commands)
		return nil, nil, err
	}
	defer discard(childReports)

	cmd := &exec.Cmd{Stdout: &r.stderr, Stderr: &r.stderr, ExtraFiles: []*os.File{childCommands, childReports}}
	if r.process, err = startRunner(r.life, cmd, gpu); err != nil {
		discard(commands, reports)
		return nil, nil, err
	}
	return commands, reports, nil
}

// discard closes things whose closing can lose nothing.
func discard(closers ...io.Closer) {
	for _, closer := range closers {
		_ = closer.Close()
	}
}

// Alive says whether the runner can take another job. Once it cannot, what its cells defined is gone.
func (r *Runner) Alive() bool { return r.life.Err() == nil && !r.process.hasExited() }

// Close kills the runner and waits for it. A job that is running ends as Interrupted.
func (r *Runner) Close() {
	r.closed.Store(true)
	r.end()
	r.tasks.Wait()
	<-r.process.exited
}

// send queues a command. Commands arrive in order, so a late Stop cannot hit the next job.
func (r *Runner) send(command protocol.Command) {
	select {
	case r.commands <- command:
	default:
		r.end() // it has stopped reading
	}
}

func (r *Runner) write(pipe *os.File) {
	defer discard(pipe)
	sender := protocol.NewSender[protocol.Command](pipe)
	for {
		select {
		case command := <-r.commands:
			if sender.Send(command) != nil {
				return // read sees the process end
			}
		case <-r.life.Done():
			return
		}
	}
}

func (r *Runner) read(pipe *os.File) {
	defer close(r.reports)
	defer r.end()
	defer discard(pipe)
	receiver := protocol.NewReceiver[protocol.Report](pipe)
	for {
		report, err := receiver.Receive()
		if err == nil {
			err = r.route(report)
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				r.babble = err
			}
			return
		}
	}
}

// route serves a Compile, which may outlive its job, and hands the rest to the job.
func (r *Runner) route(report protocol.Report) error {
	if fieldsSet(report) != 1 {
		return errors.New("a report must hold exactly one thing")
	}
	if report.Compile != nil {
		return r.compile(*report.Compile)
	}
	select {
	case r.reports <- report:
		return nil
	case <-r.life.Done():
		return io.EOF
	}
}

func fieldsSet(r protocol.Report) (count int) {
	for _, set := range []bool{r.Output != nil, r.Display != nil, r.Event != nil, r.Record != nil, r.Compile != nil, r.Result != nil, r.Waiting != nil} {
		if set {
			count++
		}
	}
	return count
}

func (r *Runner) compile(request protocol.Compile) error {
	if r.compiling.Add(1) > maxPendingCompiles {
		return fmt.Errorf("more than %d compilations at once", maxPendingCompiles)
	}
	r.tasks.Go(func() {
		library := r.libraries.get(r.life, request.Source)
		library.ID = request.ID
		r.compiling.Add(-1)
		r.send(protocol.Command{Library: &library})
	})
	return nil
}
