package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"stride/runtime/protocol"
)

// A child is a runner's process, with the supervisor's end of the protocol.
type child struct {
	link
	libraries *libraries
	tenant    *tenant

	outbox    chan protocol.Command
	inbox     chan protocol.Report // closed when the runner has no more to say
	babble    error                // why, if not the end of the stream; set before inbox is closed
	compiling atomic.Int32

	life      context.Context // ends when the process is killed or has exited
	end       context.CancelFunc
	tasks     sync.WaitGroup
	awaitExit func() bool // call after end; false if the process will not die
}

func (s *Sandbox) startChild(spec spec) (*child, error) {
	c := &child{
		libraries: s.libraries,
		outbox:    make(chan protocol.Command, maxUnreadCommands),
		inbox:     make(chan protocol.Report),
	}
	c.life, c.end = context.WithCancel(s.life)
	var err error
	if c.link, err = s.startLink(c.life, spec); err != nil {
		c.end()
		return nil, fmt.Errorf("starting a runner: %w", err)
	}
	c.awaitExit = sync.OnceValue(func() bool {
		select {
		case <-c.exited:
			return true
		case <-time.After(killTime):
			return false
		}
	})
	c.tenant = s.room.join(c.end)
	c.tasks.Go(c.write)
	c.tasks.Go(c.read)
	s.background(func() {
		<-c.life.Done()
		discard(c.commands, c.reports) // a process that is stuck in a driver never closes its own ends
		c.close()
		s.room.leave(c.tenant)
	})
	return c, nil
}

func (c *child) alive() bool { return c.life.Err() == nil && !isClosed(c.exited) }

func (c *child) close() {
	c.end()
	c.tasks.Wait()
	c.awaitExit()
}

// send queues a command. Commands arrive in order, so a late Stop cannot hit the next job.
func (c *child) send(command protocol.Command) {
	select {
	case c.outbox <- command:
	default:
		c.end() // it has stopped reading
	}
}

func (c *child) write() {
	sender := protocol.NewSender[protocol.Command](c.commands)
	for {
		select {
		case command := <-c.outbox:
			if sender.Send(command) != nil {
				return // read sees the process end
			}
		case <-c.life.Done():
			return
		}
	}
}

func (c *child) read() {
	defer close(c.inbox)
	defer c.end()
	receiver := protocol.NewReceiver[protocol.Report](c.reports)
	for {
		report, err := receiver.Receive()
		if err == nil {
			err = c.route(report)
		}
		if err != nil {
			if !errors.Is(err, io.EOF) && c.life.Err() == nil {
				c.babble = err
			}
			return
		}
	}
}

// route serves a Compile, which may outlive its job, and hands the rest to the job.
func (c *child) route(report protocol.Report) error {
	switch {
	case report.Waiting != nil:
		return errors.New("only the supervisor knows the queue")
	case fieldsSet(report) != 1:
		return errors.New("a report must hold exactly one thing")
	case report.Compile != nil:
		return c.compile(*report.Compile)
	}
	select {
	case c.inbox <- report:
		return nil
	case <-c.life.Done():
		return io.EOF
	}
}

func fieldsSet(r protocol.Report) (count int) {
	for _, set := range []bool{r.Output != nil, r.Display != nil, r.Event != nil, r.Record != nil, r.Compile != nil, r.Result != nil} {
		if set {
			count++
		}
	}
	return count
}

func (c *child) compile(request protocol.Compile) error {
	if c.compiling.Add(1) > maxPendingCompiles {
		return fmt.Errorf("more than %d compilations at once", maxPendingCompiles)
	}
	c.tasks.Go(func() {
		library := c.libraries.get(c.life, request.Source)
		library.ID = request.ID
		c.compiling.Add(-1)
		c.send(protocol.Command{Library: &library})
	})
	return nil
}
