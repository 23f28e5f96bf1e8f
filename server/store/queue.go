package store

import (
	"context"
	"time"
)

// State is how far a marking has got.
type State string

// The states.
const (
	Queued  State = "queued"
	Running State = "running"
	Done    State = "done"
	// Parked markings failed too often, by Stride's fault or the exercise's. They wait for a Retry and cost no mark.
	Parked State = "parked"
)

const maxFailures = 3

// isOpen repeats the condition of its index, without which SQLite would not use it.
const isOpen = `m.state <> 'done' AND m.state IN ('queued', 'running')`

// Job is a marking that one worker holds.
type Job struct {
	Submission
	MarkingID int64
	// Claims tells this hold from a later one, after the lease has run out.
	Claims  int
	Regrade bool
}

// Claim leases the next marking, or returns ErrNotFound. One whose lease has run out is offered again.
// No user has two at once, so nobody can keep every worker busy.
func (s *Store) Claim(ctx context.Context, lease time.Duration) (job Job, err error) {
	err = s.write(ctx, func(c conn) error {
		job, err = one[Job](c, `
			SELECT `+submissionColumns+`, m.id AS marking_id, m.claims + 1 AS claims, m.regrade_id IS NOT NULL AS regrade
			FROM markings m JOIN submissions s ON s.id = m.submission_id
			WHERE m.id = (
				SELECT m.id FROM markings m WHERE `+isOpen+` AND m.not_before <= $1
				AND (SELECT user_id FROM submissions WHERE id = m.submission_id) NOT IN (
					SELECT (SELECT user_id FROM submissions WHERE id = submission_id) FROM markings
					WHERE state <> 'done' AND state = 'running' AND not_before > $1)
				ORDER BY m.turn, m.id LIMIT 1)`, now())
		if err != nil {
			return err
		}
		return c.mustChange(`UPDATE markings SET state = $1, claims = $2, not_before = $3 WHERE id = $4 AND claims < $2`,
			Running, job.Claims, Time{time.Now().Add(lease)}, job.MarkingID)
	})
	return job, err
}

const stillHeld = ` WHERE id = $1 AND claims = $2 AND state = 'running'`

// Finish records a job's marks. It returns ErrNotFound if the job is no longer this worker's, so nothing is marked twice.
func (s *Store) Finish(ctx context.Context, job Job, marks Marks) error {
	return s.write(ctx, func(c conn) error {
		err := c.mustChange(`UPDATE markings SET state = $3, failure = '', version = $4, score = $5, visible_score = $6, report = $7`+stillHeld,
			job.MarkingID, job.Claims, Done, marks.Version, marks.Score, marks.VisibleScore, marks.Report)
		if err != nil || job.Trial || job.Regrade {
			return err
		}
		return updateGrades(c, job.ClassID, job.Page, job.UserID)
	})
}

// Fail gives a job back, to be tried again after a pause, or parked.
func (s *Store) Fail(ctx context.Context, job Job, cause error, pause time.Duration) error {
	return s.writeOne(ctx, `
		UPDATE markings SET failures = failures + 1, failure = $3, not_before = $4,
			state = CASE WHEN failures + 1 < $5 THEN 'queued' ELSE 'parked' END`+stillHeld,
		job.MarkingID, job.Claims, cause.Error(), Time{time.Now().Add(pause)}, maxFailures)
}

// ReleaseLeases queues again what was running. It is for a server that knows that it has no workers yet.
func (s *Store) ReleaseLeases(ctx context.Context) error {
	return s.write(ctx, func(c conn) error {
		return c.exec(`UPDATE markings SET state = 'queued', not_before = 0 WHERE state <> 'done' AND state = 'running'`)
	})
}

// Retry queues the parked markings of a class again, or of all if it is 0.
func (s *Store) Retry(ctx context.Context, class ClassID) error {
	return s.write(ctx, func(c conn) error {
		return c.exec(`
			UPDATE markings SET state = 'queued', failures = 0, not_before = 0 WHERE state <> 'done' AND state = 'parked'
			AND ($1 = (SELECT class_id FROM submissions WHERE id = submission_id) OR $1 = 0)`, class)
	})
}

// Backlog is a class's part of the queue.
type Backlog struct {
	Waiting, Parked int
	// Failure is why one of the parked markings failed.
	Failure string
}

// Backlog counts a class's unfinished markings.
func (s *Store) Backlog(ctx context.Context, class ClassID) (Backlog, error) {
	return one[Backlog](s.read(ctx), `
		SELECT count(CASE WHEN m.state <> 'parked' THEN 1 END) AS waiting, count(CASE WHEN m.state = 'parked' THEN 1 END) AS parked,
			COALESCE(max(CASE WHEN m.state = 'parked' THEN m.failure END), '') AS failure
		FROM markings m WHERE m.state <> 'done' AND $1 = (SELECT class_id FROM submissions WHERE id = m.submission_id)`, class)
}
