package fleet

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"stride/runtime/protocol"
	"stride/sandbox"
)

// Client is the [sandbox.Host] of a Fleet. It remembers a worker that its jobs have lost.
type Client struct {
	fleet *Fleet
	owner string
	// A worker's death also loses the jobs that only waited there, which must not hide the one that ran.
	loss, silentLoss atomic.Pointer[Loss]
}

// For returns a Client whose jobs all have one owner. They do not wait for a worker that is absent: that counts as a loss.
func (f *Fleet) For(owner string) *Client { return &Client{fleet: f, owner: owner} }

// Loss is the first worker that fell silent under a job, or else the first that was lost, or nil.
func (c *Client) Loss() *Loss { return cmp.Or(c.silentLoss.Load(), c.loss.Load()) }

func (c *Client) note(loss *Loss) {
	if c.loss.CompareAndSwap(nil, loss); loss.Silent {
		c.silentLoss.CompareAndSwap(nil, loss)
	}
}

// Offers is nil if a worker has the space, or if its jobs wait for one.
func (c *Client) Offers(space protocol.Space) error { return c.fleet.offers(space) }

// Open implements [sandbox.Host].
func (c *Client) Open(limits sandbox.Limits, space protocol.Space) (sandbox.Handle, error) {
	l, scarce := laneOf(space)
	r := &runner{line: c.newLine(l, scarce, &order{Open: &opening{limits, space}}), limits: limits}
	r.release = r.hangUp
	if !space.NeedsGPU() { // whose runner starts with its first job
		r.ticket()
	}
	return r, nil
}

// Run implements [sandbox.Host].
func (c *Client) Run(ctx context.Context, limits sandbox.Limits, job protocol.Job, report func(protocol.Report)) protocol.Result {
	l, scarce := laneOf(job.Space)
	line := c.newLine(l, scarce, nil)
	defer line.hangUp()
	return *line.run(ctx, order{Job: &job, Limits: &limits}, report).Result
}

// Reserve implements [sandbox.Host]. It gives a [*Site].
func (c *Client) Reserve(ctx context.Context, need sandbox.Need, report func(protocol.Report)) (sandbox.Site, error) {
	l, scarce := laneOf(need.Spaces...)
	if l == cpuLane && !need.Alone {
		l = sweepLane
	}
	line := c.newLine(l, scarce, nil)
	if _, err := line.call(ctx, order{Reserve: &need}, report); err != nil {
		line.hangUp()
		return nil, err
	}
	return &Site{line: line, vacancy: make(chan struct{}, 1), release: line.hangUp}, nil
}

// runner is a [sandbox.Handle].
type runner struct {
	*line
	limits       sandbox.Limits
	dead, closed atomic.Bool
	release      func()
}

func (r *runner) Run(ctx context.Context, job protocol.Job, report func(protocol.Report)) protocol.Result {
	if job.Kind == protocol.Editor && r.link() == nil {
		// Help that has to wait for a worker is no help.
		if workers, _ := r.client.fleet.Serving(protocol.Threads); workers == 0 {
			return sandbox.Unfinished(ctx, sandbox.Absence{Cause: errors.New("no worker is there")})
		}
	}
	reply := r.run(ctx, order{Job: &job}, report)
	if reply.Dead {
		r.dead.Store(true)
	}
	return *reply.Result
}

func (r *runner) Alive() bool {
	link := r.link()
	return !r.dead.Load() && !r.closed.Load() && (link == nil || link.err() == nil && !link.expired.Load())
}

func (r *runner) Close() {
	if !r.closed.Swap(true) {
		r.release()
	}
}

func (r *runner) Machine(ctx context.Context, report func(protocol.Report)) (sandbox.Machine, error) {
	if err := r.await(ctx, report); err != nil {
		return sandbox.Machine{}, err
	}
	return r.machine(), nil
}

// Site is a [sandbox.Site] on one worker.
type Site struct {
	line    *line
	vacancy chan struct{} // holds a token while there is a runner
	release func()
}

// InProcess says that the worker is this server's own, so that its death would be the server's too.
func (s *Site) InProcess() bool {
	own := s.line.client.fleet.own
	return own != nil && own.endpoint.address == s.line.link().peer
}

// Machine implements [sandbox.Site].
func (s *Site) Machine() sandbox.Machine { return s.line.machine() }

// Release implements [sandbox.Site].
func (s *Site) Release() { s.release() }

// Offers implements [sandbox.Host].
func (s *Site) Offers(space protocol.Space) error { return s.line.client.Offers(space) }

// Reserve gives the same worker.
func (s *Site) Reserve(context.Context, sandbox.Need, func(protocol.Report)) (sandbox.Site, error) {
	return &Site{line: s.line, vacancy: s.vacancy, release: func() {}}, nil
}

// Open implements [sandbox.Host].
func (s *Site) Open(limits sandbox.Limits, space protocol.Space) (sandbox.Handle, error) {
	s.vacancy <- struct{}{}
	link := s.line.link()
	_ = link.send(order{Open: &opening{limits, space}}) // the first job will tell of a failure
	return &runner{line: s.line, limits: limits, release: func() {
		_ = link.send(order{Close: true}) // the link's end closes it too
		<-s.vacancy
	}}, nil
}

// Run implements [sandbox.Host].
func (s *Site) Run(ctx context.Context, limits sandbox.Limits, job protocol.Job, report func(protocol.Report)) protocol.Result {
	return *s.line.run(ctx, order{Job: &job, Limits: &limits}, report).Result
}
