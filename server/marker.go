package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"stride/grader"
	"stride/server/course"
	"stride/server/store"
)

const (
	// lease bounds one marking, with its waits for a GPU or a quiet machine.
	lease = 30 * time.Minute
	// idlePoll is how soon a worker notices a job that nothing woke it for, such as a retry.
	idlePoll = time.Second
)

// marker takes markings from the store's queue. It holds nothing that the store does not, so a kill loses no answer.
type marker struct {
	server  *Server
	machine grader.Machine
	woken   chan struct{}
	// retryPause follows a failure of ours.
	retryPause time.Duration
}

func newMarker(s *Server) *marker {
	return &marker{server: s, woken: make(chan struct{}, 1), retryPause: 5 * time.Second}
}

func (m *marker) wake() {
	select {
	case m.woken <- struct{}{}:
	default:
	}
}

// work marks until ctx ends. A marking takes two runners; a second worker keeps one endless answer from holding up a class.
func (m *marker) work(ctx context.Context) {
	var workers sync.WaitGroup
	for range max(runtime.GOMAXPROCS(0)/2, 2) {
		workers.Go(func() {
			for ctx.Err() == nil {
				err := m.next(ctx)
				if err == nil {
					continue
				} else if !errors.Is(err, store.ErrNotFound) && ctx.Err() == nil {
					m.server.config.Log.Error("working through the marking queue", "error", err)
				}
				select {
				case <-m.woken:
				case <-time.After(idlePoll):
				case <-ctx.Done():
				}
			}
		})
	}
	workers.Wait()
}

// next does one job. The store refuses writes once ctx has ended, so a run that we cut short never becomes a mark.
func (m *marker) next(ctx context.Context) error {
	db := m.server.store
	job, err := db.Claim(ctx, lease)
	if err != nil {
		return err
	}
	m.wake() // there may be more, for another worker
	report, marks, err := m.mark(ctx, job)
	if err == nil {
		if err = db.Finish(ctx, job, marks); err == nil && !job.Regrade {
			place := store.Place{User: job.UserID, Page: job.Page, Part: marksPart}
			db.NoteActivity(job.ClassID, place, failedChecks(report.Disclose(grader.Sealed)))
		}
	}
	switch err = grader.Reveal(err); { // only staff read it
	case err == nil || errors.Is(err, store.ErrNotFound): // a newer check, or a discarded regrade, has replaced the job
		return nil
	case ctx.Err() == nil:
		m.server.config.Log.Error("marking failed", "submission", job.ID, "error", err)
	}
	return db.Fail(ctx, job, err, m.retryPause)
}

func (m *marker) mark(ctx context.Context, job store.Job) (grader.Report, store.Marks, error) {
	sheet := m.server.course.State().Sheet(job.Page)
	if sheet == nil {
		return grader.Report{}, store.Marks{}, fmt.Errorf("the course no longer has %s", job.Page)
	}
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	options := grader.DefaultOptions()
	options.Seed, options.VisibleOnly, options.Machine = uint64(job.Seed), job.Trial, &m.machine
	file := sheet.Job(sheet.Cell(course.AnswerCell), job.Source, "").File
	report, err := grader.NewBatch(ctx, m.server.config.Sandbox, sheet.Exercise, options).Grade(ctx, file)
	if err != nil {
		return report, store.Marks{}, err
	}
	whole, visible := float64(report.Score), float64(report.Disclose(grader.Sealed).Score)
	encoded, err := json.Marshal(report)
	return report, store.Marks{Version: report.Version, Score: &whole, VisibleScore: &visible, Report: encoded}, err
}
