package fleet

import (
	"context"
	"slices"
	"sync"
	"time"

	"stride/runtime/protocol"
	"stride/sandbox"
)

// allExams is more than could ever run at once.
const allExams = 1 << 30

// A visit is the worker's side of a link.
type visit struct {
	worker *worker
	link   *link
	lane   lane

	// These belong to the worker's lock.
	fresh, running, waiting bool
	reserved, alone         bool
	lastUsed                time.Time
	runner                  sandbox.Handle
}

func (v *visit) busy() bool { return v.fresh || v.running || v.reserved }

// serve obeys orders until the link ends. It is never held up by a job, so that it can interrupt one.
func (v *visit) serve() {
	w := v.worker
	var calls sync.WaitGroup
	var unopened error
	interrupt := context.CancelFunc(func() {})
	begin := func(call func(context.Context) answer) {
		calls.Wait() // its answer has been sent, or the server would not have asked again
		interrupt()
		var ctx context.Context
		ctx, interrupt = context.WithCancel(v.link.life)
		calls.Go(func() { _ = v.link.send(call(ctx)) }) // a failure ends the link
	}
	for {
		var o order
		if v.link.receive(&o) != nil {
			break
		}
		w.update(func() {
			v.fresh, v.lastUsed = false, time.Now()
			v.running, v.reserved = v.running || o.Job != nil, v.reserved || o.Reserve != nil
		})
		switch {
		case o.Interrupt:
			interrupt()
		case o.Close:
			v.replaceRunner(nil)
		case o.Open != nil:
			var runner sandbox.Handle
			runner, unopened = w.box.Open(o.Open.Limits, o.Open.Space)
			v.replaceRunner(runner)
		case o.Reserve != nil:
			begin(func(ctx context.Context) answer { return v.reserve(ctx, *o.Reserve) })
		case o.Job != nil:
			runner, unopened := v.runner, unopened
			begin(func(ctx context.Context) answer { return v.run(ctx, o, runner, unopened) })
		}
	}
	v.replaceRunner(nil)
	calls.Wait()
	interrupt()
	if v.alone {
		w.exams.Release(allExams)
	}
	w.update(func() { w.visits = slices.DeleteFunc(w.visits, func(other *visit) bool { return other == v }) })
}

func (v *visit) replaceRunner(runner sandbox.Handle) {
	if v.runner != nil {
		v.runner.Close()
	}
	v.worker.update(func() { v.runner = runner })
}

func (v *visit) reserve(ctx context.Context, need sandbox.Need) answer {
	if need.Alone && !v.alone {
		if err := v.worker.exams.Acquire(ctx, allExams); err != nil {
			return answer{Failure: err.Error()}
		}
		v.alone = true
	}
	return answer{}
}

func (v *visit) run(ctx context.Context, o order, runner sandbox.Handle, unopened error) answer {
	w := v.worker
	defer w.update(func() { v.running, v.waiting, v.lastUsed, w.finished = false, false, time.Now(), w.finished+1 })
	if o.Job.Kind == protocol.Exam && !v.alone {
		if err := w.exams.Acquire(ctx, 1); err != nil {
			return answer{Result: new(sandbox.Unfinished(ctx, err))}
		}
		defer w.exams.Release(1)
	}
	report := func(report protocol.Report) {
		if report.Waiting != nil {
			w.update(func() { v.waiting = report.Waiting.Position > 0 })
		}
		_ = v.link.send(answer{Report: &report}) // a failure ends the link, and so the job
	}
	switch {
	case o.Limits != nil:
		return answer{Result: new(w.box.Run(ctx, *o.Limits, *o.Job, report))}
	case runner != nil:
		return answer{Result: new(runner.Run(ctx, *o.Job, report)), Dead: !runner.Alive()}
	case unopened != nil:
		return answer{Result: new(sandbox.Unfinished(ctx, unopened)), Dead: true}
	}
	return answer{Failure: "there is no runner"}
}

// tellOfExpiries lets servers know of idle runners that have died or been put away.
func (w *worker) tellOfExpiries() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, v := range w.visits {
		if v.runner != nil && !v.busy() && !v.runner.Alive() {
			_ = w.endpoint.publish(v.link.peer, frame{kind: expiry, link: v.link.id}) // there is another at the next beat
		}
	}
}
