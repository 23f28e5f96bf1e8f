package notebook

import (
	"context"
	"fmt"
	"strings"

	"stride/runtime/protocol"
	"stride/sandbox"
)

// Cell is a piece of source, with the ID under which the page knows it.
type Cell struct {
	ID   string
	File protocol.File
}

// Watcher is told of a run as it goes, on the caller's goroutine.
type Watcher interface {
	Began(cell Cell)
	Added(cell Cell, piece Piece)
	Ended(cell Cell, transcript Transcript, standings map[string]Standing)
}

// Claim is the right to run something in a notebook. A Stop that comes after the claim ends the run, even before it has begun.
type Claim struct {
	notebook *notebook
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

// Warm starts the runner ahead of need. A failure will recur, and be reported, at the first run.
func (c *Claim) Warm() { _, _ = c.notebook.liveRunner() }

// inTurn calls run when the notebook is free, unless the claim is stopped first.
func (c *Claim) inTurn(run func(*sandbox.Runner)) error {
	select {
	case c.notebook.turn <- struct{}{}:
		defer func() { <-c.notebook.turn }()
	case <-c.ctx.Done():
	}
	if c.ctx.Err() != nil {
		return nil
	}
	runner, err := c.notebook.liveRunner()
	if err == nil {
		run(runner)
	}
	return err
}

// RunCell runs target, after those of the cells that it builds on whose definitions the runner lacks.
func (c *Claim) RunCell(target Cell, buildsOn []Cell, space protocol.Space, watcher Watcher) error {
	return c.inTurn(func(runner *sandbox.Runner) {
		var failed []string
		for _, cell := range buildsOn {
			missing, worthRunning := c.notebook.missing(cell)
			if worthRunning {
				missing = c.runCell(runner, cell, space, failed, watcher) != protocol.OK
			}
			if c.ctx.Err() != nil || !runner.Alive() {
				return
			}
			if missing {
				failed = append(failed, cell.File.Name)
			}
		}
		c.runCell(runner, target, space, failed, watcher)
	})
}

func (c *Claim) runCell(runner *sandbox.Runner, cell Cell, space protocol.Space, failed []string, watcher Watcher) protocol.Verdict {
	transcript := c.transcribe(runner, protocol.Cell, cell, space, watcher)
	result := &transcript.Result
	if result.Verdict == protocol.Rejected && len(failed) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf(
			"This cell may need something from %s, which did not finish. Mend or reset what failed, and run it.",
			strings.Join(failed, " or ")))
	}
	if !runner.Alive() {
		result.Notes = append(result.Notes,
			"The notebook has been restarted. The next cell that you run will first run those above it again.")
	}
	c.notebook.record(cell.ID, lastRun{runner: runner, file: cell.File, verdict: result.Verdict}, result.Stale)
	watcher.Ended(cell, transcript, c.notebook.standings())
	return result.Verdict
}

// RunProgram runs a whole program. That uses up the runner, so the next is started at once.
func (c *Claim) RunProgram(program Cell, space protocol.Space, watcher Watcher) error {
	return c.inTurn(func(runner *sandbox.Runner) {
		watcher.Ended(program, c.transcribe(runner, protocol.Program, program, space, watcher), nil)
		c.notebook.dropRunner()
		c.Warm()
	})
}

func (c *Claim) transcribe(runner *sandbox.Runner, kind protocol.JobKind, cell Cell, space protocol.Space, watcher Watcher) Transcript {
	watcher.Began(cell)
	scribe := scribe{added: func(piece Piece) { watcher.Added(cell, piece) }}
	job := protocol.Job{Kind: kind, File: cell.File, Space: space, Tools: []protocol.Tool{protocol.MemoryHighWater}}
	result := runner.Run(c.ctx, job, scribe.note)
	return Transcript{Source: string(cell.File.Source), Space: space, Pieces: scribe.finish(), Result: result}
}

// Ask answers an editor's question about file.
func (c *Claim) Ask(file protocol.File, question protocol.Question) (protocol.Result, error) {
	result := protocol.Result{Verdict: protocol.Interrupted}
	err := c.inTurn(func(runner *sandbox.Runner) {
		result = runner.Run(c.ctx, protocol.Job{Kind: protocol.Editor, File: file, Question: &question}, nil)
	})
	return result, err
}
