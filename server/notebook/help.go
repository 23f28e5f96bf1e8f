package notebook

import (
	"time"

	"stride/runtime/protocol"
	"stride/sandbox"
)

const (
	// briefWait is how long a question waits for its notebook, which most cells free sooner than another runner could start.
	briefWait = 200 * time.Millisecond
	// editorIdle is short, since a runner that only gives help holds nothing that is worth its memory.
	editorIdle = time.Minute
)

// editorKey names a user's runner for the help that no notebook of theirs can give.
func editorKey(user int64) Key { return Key{User: user} }

// Ask answers an editor's question about a file on a page. For a cell it uses the page's own runner, which
// needs the library for its runs anyway, unless that is busy or on a GPU. It does not wait for a long run.
func (p *Pool) Ask(page Key, file protocol.File, question protocol.Question) (result protocol.Result, err error) {
	job := protocol.Job{Kind: protocol.Editor, File: file, Question: &question}
	answered := false
	if question.IsCell {
		result, answered, err = p.askIn(page, job, time.After(briefWait))
	}
	if !answered {
		result, _, err = p.askIn(editorKey(page.User), job, nil)
	}
	return result, err
}

func (p *Pool) askIn(key Key, job protocol.Job, late <-chan time.Time) (result protocol.Result, answered bool, err error) {
	c, err := p.Claim(key)
	if err != nil {
		return result, false, err
	}
	defer c.Release()
	select {
	case c.notebook.turn <- struct{}{}:
		defer func() { <-c.notebook.turn }()
	case <-late:
		return result, false, nil
	}
	if job.Owner, job.Space = c.owner, c.notebook.lastSpace(); job.Space.NeedsGPU() {
		return result, false, nil
	}
	err = c.withRunner(job.Space, func(runner sandbox.Handle) protocol.Result {
		result = runner.Run(c.ctx, job, nil)
		return result
	})
	return result, result.Verdict != protocol.Interrupted, err
}
