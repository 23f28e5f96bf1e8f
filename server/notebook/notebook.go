package notebook

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"stride/runtime/protocol"
	"stride/sandbox"
)

// Standing says how a cell's last output relates to the notebook as it is now.
type Standing string

// The standings.
const (
	Current Standing = "current"
	// Stale cells used a definition that has since been replaced.
	Stale Standing = "stale"
	// Forgotten cells have not run in the present runner.
	Forgotten Standing = "forgotten"
)

// lastRun is what a notebook remembers of a cell.
type lastRun struct {
	runner  sandbox.Handle
	file    protocol.File
	space   protocol.Space
	verdict protocol.Verdict
	stale   bool
}

type notebook struct {
	box    sandbox.Host
	limits sandbox.Limits
	turn   chan struct{} // holds a token while a Claim runs something

	mu        sync.Mutex
	runner    sandbox.Handle
	space     protocol.Space // that the runner was started for
	cells     map[string]*lastRun
	stopped   context.Context
	interrupt context.CancelFunc
	closed    bool
}

func newNotebook(box sandbox.Host, limits sandbox.Limits) *notebook {
	n := &notebook{box: box, limits: limits, turn: make(chan struct{}, 1), cells: map[string]*lastRun{}}
	n.stopped, n.interrupt = context.WithCancel(context.Background())
	return n
}

// untilStop returns a context that the next stop cancels.
func (n *notebook) untilStop() context.Context {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.stopped
}

func (n *notebook) stop() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.interrupt()
	n.stopped, n.interrupt = context.WithCancel(context.Background())
}

func (n *notebook) restart() {
	n.stop()
	n.dropRunner()
}

func (n *notebook) close() {
	n.mu.Lock()
	n.closed = true
	n.mu.Unlock()
	n.restart()
}

func (n *notebook) dropRunner() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.runner != nil {
		n.runner.Close()
		n.runner = nil
	}
}

func (n *notebook) lastSpace() protocol.Space {
	n.mu.Lock()
	defer n.mu.Unlock()
	return cmp.Or(n.space, protocol.Threads)
}

// shareRunner says whether one runner can serve both spaces.
func shareRunner(a, b protocol.Space) bool {
	return a == b || a.Family() == protocol.CPUFamily && b.Family() == protocol.CPUFamily
}

// liveRunner returns the runner, which it replaces if it has died or cannot serve space. Any runner serves the empty space.
func (n *notebook) liveRunner(space protocol.Space) (sandbox.Handle, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return nil, errors.New("the server is shutting down")
	}
	if n.runner != nil {
		if n.runner.Alive() && (space == "" || shareRunner(n.space, space)) {
			return n.runner, nil
		}
		n.runner.Close()
	}
	var err error
	n.space = cmp.Or(space, protocol.Threads)
	n.runner, err = n.box.Open(n.limits, n.space)
	return n.runner, err
}

// forgetIfRenamed drops the runner if an author has moved cells since they ran, since it tells them apart by name.
func (n *notebook) forgetIfRenamed(cells []Cell) {
	n.mu.Lock()
	renamed := false
	for id, last := range n.cells {
		renamed = renamed || slices.ContainsFunc(cells, func(cell Cell) bool { return (cell.ID == id) != (cell.Job.File.Name == last.file.Name) })
	}
	if renamed {
		clear(n.cells)
	}
	n.mu.Unlock()
	if renamed {
		n.dropRunner()
	}
}

func (n *notebook) record(id string, run lastRun, stale []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cells[id] = &run
	for _, cell := range n.cells {
		cell.stale = cell.stale || slices.Contains(stale, cell.file.Name)
	}
}

// missing says whether the runner lacks what a cell defines, and whether running it unasked could supply that.
// A rejected cell ran nothing, so it is tried again. One that broke off midway is
// not, until it is edited: an endless loop would otherwise hold up every cell below it.
func (n *notebook) missing(cell Cell) (missing, worthRunning bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	last := n.cells[cell.ID]
	if last == nil {
		return true, true
	}
	present := last.runner == n.runner && last.runner.Alive()
	if last.verdict == protocol.OK {
		return !present, !present
	}
	edited := !slices.Equal(last.file.Source, cell.Job.File.Source)
	mayDiffer := !present && (last.verdict.Blame() != protocol.BlameLimit || !shareRunner(last.space, n.space))
	return true, edited || mayDiffer || last.verdict == protocol.Rejected
}

func (n *notebook) standings() map[string]Standing {
	n.mu.Lock()
	defer n.mu.Unlock()
	standings := map[string]Standing{}
	for id, cell := range n.cells {
		if cell.runner == n.runner && cell.runner.Alive() {
			standings[id] = Current
			if cell.stale {
				standings[id] = Stale
			}
		}
	}
	return standings
}
