package sandbox

import (
	"context"
	"errors"
	"os"

	"stride/runtime/omp"
	"stride/runtime/protocol"
)

// Host starts runners: a [Sandbox] on this machine, or a fleet of workers on others. It is safe for concurrent use.
type Host interface {
	// Open is [Sandbox.Start]. It does not wait for a machine.
	Open(limits Limits, space protocol.Space) (Handle, error)
	// Run is [Sandbox.Run].
	Run(ctx context.Context, limits Limits, job protocol.Job, report func(protocol.Report)) protocol.Result
	// Offers is [Sandbox.Offers].
	Offers(space protocol.Space) error
	// Reserve waits for one machine, for runs that are to be compared. It may report Waiting meanwhile.
	Reserve(ctx context.Context, need Need, report func(protocol.Report)) (Site, error)
}

// Handle is a [Runner], wherever it is.
type Handle interface {
	Run(ctx context.Context, job protocol.Job, report func(protocol.Report)) protocol.Result
	Alive() bool
	Close()
	// Machine waits until the runner has a machine, and describes it. It may report Waiting meanwhile.
	Machine(ctx context.Context, report func(protocol.Report)) (Machine, error)
}

// Need says what a [Site] is for.
type Need struct {
	Spaces []protocol.Space
	// Alone has a worker grade nothing else until the Site is released.
	Alone bool
}

// Site is a Host that keeps to one machine. It has one runner at a time: the next waits until the last is closed.
type Site interface {
	Host
	Machine() Machine
	Release()
}

// Machine is where runners run.
type Machine struct {
	omp.Machine
	Name string
	// Getenv gives OpenMP's variables.
	Getenv func(string) string
	// Compiler is [Sandbox.Compiler].
	Compiler func() (name string, flags []string)
}

// Machine describes this one.
func (s *Sandbox) Machine() Machine {
	name, _ := os.Hostname() // a label only
	return Machine{omp.ThisMachine(), name, os.Getenv, s.Compiler}
}

// Machine describes this one.
func (r *Runner) Machine(context.Context, func(protocol.Report)) (Machine, error) {
	return r.box.Machine(), nil
}

// Open is Start, for a [Host].
func (s *Sandbox) Open(limits Limits, space protocol.Space) (Handle, error) {
	runner, err := s.Start(limits, space)
	if err != nil {
		return nil, err
	}
	return runner, nil
}

// Reserve returns the Sandbox itself, which has only one machine.
func (s *Sandbox) Reserve(context.Context, Need, func(protocol.Report)) (Site, error) { return s, nil }

// Release does nothing, since Reserve holds nothing.
func (*Sandbox) Release() {}

// Absence is why no machine has a space.
type Absence struct{ Cause error }

func (a Absence) Error() string { return a.Cause.Error() }

// Unfinished is the result of a job that did not get as far as a runner, or lost it.
func Unfinished(ctx context.Context, cause error) protocol.Result {
	if ctx.Err() != nil || errors.Is(cause, context.Canceled) {
		return stopped(Limits{}.stop(protocol.Interrupted))
	} else if errors.As(cause, new(Absence)) {
		return failure(protocol.Unavailable, cause.Error())
	}
	return internalFailure(cause)
}
