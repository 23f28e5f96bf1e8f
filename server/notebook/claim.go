package notebook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"stride/grader/measure"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Cell is a job, with the ID under which the page knows it.
type Cell struct {
	ID  string
	Job protocol.Job
}

// Watcher is told of a run as it goes, on the caller's goroutine.
type Watcher interface {
	Began(cell Cell)
	Waiting(cell Cell, place protocol.Waiting)
	Added(cell Cell, piece Piece)
	Ended(cell Cell, transcript Transcript, standings map[string]Standing)
}

// Claim is the right to run something in a notebook. A Stop that comes after the claim ends the run, even before it has begun.
type Claim struct {
	notebook *notebook
	owner    string
	running  chan struct{}
	lab      measure.Lab
	ctx      context.Context
	cancel   context.CancelFunc
	release  func()
}

// Cancel interrupts this claim's run and no other. It may be called from any goroutine.
func (c *Claim) Cancel() { c.cancel() }

// Release ends the claim. It must be called once.
func (c *Claim) Release() {
	c.cancel()
	c.release()
}

// Warm starts a runner ahead of need. A failure will recur, and be reported, at the first run.
func (c *Claim) Warm() { _, _ = c.notebook.liveRunner("") }

// holding calls act once it has put a token in the channel, unless the claim is stopped first.
func (c *Claim) holding(tokens chan struct{}, act func() error) error {
	select {
	case tokens <- struct{}{}:
		defer func() { <-tokens }()
	case <-c.ctx.Done():
	}
	if c.ctx.Err() != nil {
		return nil
	}
	return act()
}

// inTurn calls run with a runner for the cells' space, when the notebook is free and its user has few enough other runs.
func (c *Claim) inTurn(cells []Cell, run func(sandbox.Handle) protocol.Result) error {
	return c.holding(c.notebook.turn, func() error {
		return c.holding(c.running, func() error {
			c.notebook.forgetIfRenamed(cells)
			return c.withRunner(cells[0].Job.Space, run)
		})
	})
}

// withRunner calls run, and again with a fresh runner if it finds that its own has been put away.
func (c *Claim) withRunner(space protocol.Space, run func(sandbox.Handle) protocol.Result) error {
	for {
		runner, err := c.notebook.liveRunner(space)
		if err != nil || !run(runner).PutAway {
			return err
		}
		c.notebook.dropRunner()
	}
}

// RunCell runs target, after those of the cells that it builds on whose definitions the runner lacks.
// They must all be for one space. If that needs another kind of runner, the notebook starts afresh.
func (c *Claim) RunCell(target Cell, buildsOn []Cell, watcher Watcher) error {
	// A sweep defines nothing, and runs what it builds on in runners of its own.
	buildsOn = slices.DeleteFunc(slices.Clone(buildsOn), isSweep)
	cells := append(slices.Clone(buildsOn), target)
	if isSweep(target) {
		for _, cell := range buildsOn {
			c.lab.Above = append(c.lab.Above, cell.Job.File)
		}
		buildsOn = nil
	}
	return c.inTurn(cells, func(runner sandbox.Handle) protocol.Result {
		var failed []string
		for _, cell := range buildsOn {
			missing, worthRunning := c.notebook.missing(cell)
			if worthRunning {
				result := c.runCell(runner, cell, failed, watcher)
				if c.ctx.Err() != nil || result.PutAway || !runner.Alive() {
					return result
				}
				missing = result.Verdict != protocol.OK
			}
			if missing {
				failed = append(failed, cell.Job.File.Name)
			}
		}
		return c.runCell(runner, target, failed, watcher)
	})
}

func isSweep(cell Cell) bool { return measure.IsSweep(cell.Job.File.Source) }

func (c *Claim) runCell(runner sandbox.Handle, cell Cell, failed []string, watcher Watcher) protocol.Result {
	transcript := c.transcribe(runner, cell, watcher)
	result := &transcript.Result
	if result.PutAway {
		return *result
	}
	if result.Verdict == protocol.Rejected && len(failed) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf(
			"This cell may need something from %s, which did not finish. Mend or reset what failed, and run it.",
			strings.Join(failed, " or ")))
	}
	if !runner.Alive() && result.Verdict != protocol.Unavailable {
		result.Notes = append(result.Notes,
			"The notebook has been restarted. The next cell that you run will first run those above it again.")
	}
	c.notebook.record(cell.ID, lastRun{runner: runner, file: cell.Job.File, space: cell.Job.Space, verdict: result.Verdict}, result.Stale)
	watcher.Ended(cell, transcript, c.notebook.standings())
	return *result
}

// RunAlone runs a whole program, or a cell that builds on nothing. That uses up the runner, so the next is started at once, unless it would hold a GPU.
func (c *Claim) RunAlone(program Cell, watcher Watcher) error {
	return c.inTurn([]Cell{program}, func(runner sandbox.Handle) protocol.Result {
		transcript := c.transcribe(runner, program, watcher)
		if transcript.Result.PutAway {
			return transcript.Result
		}
		watcher.Ended(program, transcript, nil)
		if c.notebook.dropRunner(); !program.Job.Space.NeedsGPU() {
			_, _ = c.notebook.liveRunner(program.Job.Space) // as in Warm
		}
		return transcript.Result
	})
}

func (c *Claim) transcribe(runner sandbox.Handle, cell Cell, watcher Watcher) Transcript {
	watcher.Began(cell)
	cell.Job.Owner = c.owner
	scribe := scribe{added: func(piece Piece) { watcher.Added(cell, piece) }}
	result := measure.Run(c.ctx, c.lab, cell.Job, func(report protocol.Report) {
		if report.Waiting != nil {
			watcher.Waiting(cell, *report.Waiting)
		}
		scribe.note(report)
	}, runner)
	return Transcript{Source: string(cell.Job.File.Source), Space: cell.Job.Space, Pieces: scribe.finish(), Result: result}
}
