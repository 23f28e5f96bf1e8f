package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"stride/grader"
	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/sandbox/fleet"
	"stride/server/course"
	"stride/server/store"
)

// marking is one try at a job.
//
// A worker that dies takes every job on it along, so the first death proves nothing of any of them.
// Each is then marked alone on a worker, and only a death there, once it is certain, counts further.
type marking struct {
	*marker
	job   store.Job
	sheet *course.Sheet // nil if the course no longer has it
	// staked says that the store counts one more loss than the job has, in case this server does not live to say so.
	staked atomic.Bool
}

func (m *marking) run(life context.Context) {
	s, db := m.server, m.server.store
	ctx, cancel := context.WithCancel(life)
	var holding sync.WaitGroup
	holding.Go(func() { defer cancel(); m.hold(ctx) })
	report, loss, err := m.grade(life, ctx)
	job := m.job
	switch {
	case loss == nil || !loss.Silent:
	case job.Losses == 0:
		job.Losses = 1
	case s.fleet.Died(life, *loss):
		job.Losses++
	}
	cutShort := err != nil && ctx.Err() != nil
	cancel()
	holding.Wait()

	var marks store.Marks
	if err == nil {
		marks, err = marksOf(report)
	}
	switch {
	case loss != nil:
		s.config.Log.Warn("a marking lost its worker", "submission", job.ID, "worker", loss.Worker, "deaths", job.Losses)
		fallthrough
	case cutShort:
		m.record(life, func(ctx context.Context) error { return db.HandBack(ctx, job) })
	case err != nil:
		err = grader.Reveal(err) // only staff read it
		s.config.Log.Error("marking failed", "submission", job.ID, "error", err)
		m.record(life, func(ctx context.Context) error { return db.Fail(ctx, job, err, m.retryPause) })
	case m.record(life, func(ctx context.Context) error { return db.Finish(ctx, job, marks) }) && !job.Regrade:
		place := store.Place{User: job.UserID, Page: job.Page, Part: marksPart}
		db.NoteActivity(job.ClassID, place, failedChecks(report.Disclose(grader.Sealed)))
	}
}

// hold renews the lease. It returns when the job is no longer ours.
func (m *marking) hold(ctx context.Context) {
	for pause(ctx, lease/4) {
		if errors.Is(m.renew(ctx), store.ErrNotFound) {
			return
		}
	}
}

func (m *marking) renew(ctx context.Context) error {
	job := m.job
	if m.staked.Load() {
		job.Losses++
	}
	return m.server.store.Renew(ctx, job, lease)
}

// record waits out a database that is away, and says whether the change was made. A newer check, or a discarded regrade, may have replaced the job.
func (m *marking) record(life context.Context, change func(context.Context) error) bool {
	const lastWords = 2 * time.Second
	ctx, cancel := context.WithCancel(context.WithoutCancel(life))
	defer cancel()
	defer context.AfterFunc(life, func() { time.AfterFunc(lastWords, cancel) })()
	err := change(ctx)
	for store.Passing(err) && pause(life, idlePoll/2) {
		err = change(ctx)
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		m.server.config.Log.Error("a marking could not be recorded, and will be repeated", "submission", m.job.ID, "error", err)
	}
	return err == nil
}

// grade gives a loss if a worker went missing, which spoils whatever else it gives.
func (m *marking) grade(life, ctx context.Context) (report grader.Report, loss *fleet.Loss, err error) {
	if m.sheet == nil {
		return report, nil, fmt.Errorf("the course no longer has %s", m.job.Page)
	}
	workers := m.server.fleet.For(strconv.FormatInt(int64(m.job.UserID), 10))
	file := m.sheet.Job(m.sheet.Cell(course.AnswerCell), m.job.Source, "").File
	if m.job.Losses > 0 {
		report, err = grader.NewBatch(ctx, alone{workers, m}, m.sheet.Exercise, optionsFor(m.job)).Grade(ctx, file)
		return report, workers.Loss(), err
	}
	shared := m.batches.join(life, m.server.fleet, m.sheet, m.job)
	report, err = shared.On(workers).Grade(ctx, file)
	if loss = workers.Loss(); loss == nil {
		loss = shared.workers.Loss()
	}
	m.batches.leave(shared, err != nil || loss != nil)
	return report, loss, err
}

// alone gives each of a marking's runs a worker to itself. No one worker need have all of its spaces.
type alone struct {
	*fleet.Client
	marking *marking
}

func (a alone) Run(ctx context.Context, limits sandbox.Limits, job protocol.Job, report func(protocol.Report)) protocol.Result {
	site, err := a.Reserve(ctx, sandbox.Need{Spaces: []protocol.Space{job.Space}, Alone: true}, nil)
	if err != nil {
		return sandbox.Unfinished(ctx, err)
	}
	defer site.Release()
	return site.Run(ctx, limits, job, report)
}

func (a alone) Reserve(ctx context.Context, need sandbox.Need, report func(protocol.Report)) (sandbox.Site, error) {
	site, err := a.Client.Reserve(ctx, need, report)
	if err == nil && site.(*fleet.Site).InProcess() && !a.marking.staked.Swap(true) {
		_ = a.marking.renew(ctx) // a database that is away leaves the death uncounted, which errs the right way
	}
	return site, err
}

func optionsFor(job store.Job) grader.Options {
	options := grader.DefaultOptions()
	options.Seed, options.VisibleOnly = uint64(job.Seed), job.Trial
	return options
}

func marksOf(report grader.Report) (store.Marks, error) {
	whole, visible := float64(report.Score), float64(report.Disclose(grader.Sealed).Score)
	encoded, err := json.Marshal(report)
	return store.Marks{Version: report.Version, Score: &whole, VisibleScore: &visible, Report: encoded}, err
}

// pause says whether ctx is still alive after a while.
func pause(ctx context.Context, while time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(while):
	}
	return ctx.Err() == nil
}
