package store

import (
	"context"
	"fmt"
	"time"
)

// State is how far a marking has got.
type State string

// The states.
const (
	Queued  State = "queued"
	Running State = "running"
	Done    State = "done"
	// Parked markings failed too often, by Stride's fault or the exercise's, or killed their workers. They wait for a Retry and cost no mark.
	Parked State = "parked"
)

const (
	maxFailures = 3
	// maxLosses is how many workers may die under a marking. The first may have died of any of its jobs; after that the marking runs alone.
	maxLosses = 3
	lethal    = "three workers died while they ran it, the last two with nothing else to mark"
)

// isOpen repeats the condition of its index, without which SQLite would not use it.
const isOpen = `m.state <> 'done' AND m.state IN ('queued', 'running')`

// Job is a marking that one server holds.
type Job struct {
	Submission
	MarkingID int64
	// Claims tells this hold from a later one, after the lease has run out.
	Claims  int
	Regrade bool
	// Version is the exercise's, to which an earlier claim pinned the marking.
	Version string
	Losses  int
	// Latest is the newest submission of all when this one was claimed.
	Latest int64
}

// Paper is an exercise's visible checks, or all of them.
type Paper struct {
	Page  string
	Trial bool
}

// Claim leases the next marking that is not of a paper to skip, or returns ErrNotFound. One whose lease has run out is offered again.
// No user has two at once, so nobody can keep every worker busy. The Version and Seed that pin leaves in the job are kept.
func (s *Store) Claim(ctx context.Context, lease time.Duration, skip []Paper, pin func(*Job)) (job Job, err error) {
	skipping, args := "", []any{now()}
	for _, paper := range skip {
		args = append(args, paper.Page, paper.Trial)
		skipping += fmt.Sprintf(" AND NOT (s.page = $%d AND s.trial = $%d)", len(args)-1, len(args))
	}
	err = s.write(ctx, func(c conn) error {
		// A server that let a lease run out may have died of the marking, along with its own worker.
		if err := c.exec(`
			UPDATE markings SET losses = CASE WHEN losses = 0 THEN 1 ELSE losses END,
				state = CASE WHEN losses < $2 THEN 'queued' ELSE 'parked' END, failure = CASE WHEN losses < $2 THEN failure ELSE $3 END
			WHERE state <> 'done' AND state = 'running' AND not_before <= $1`, args[0], maxLosses, lethal); err != nil {
			return err
		}
		job, err = optional(one[Job](c, `
			SELECT `+submissionColumns+`, m.id AS marking_id, m.claims + 1 AS claims, m.regrade_id IS NOT NULL AS regrade, m.version, m.losses,
				(SELECT max(id) FROM submissions) AS latest
			FROM markings m JOIN submissions s ON s.id = m.submission_id
			WHERE m.id = (
				SELECT m.id FROM markings m JOIN submissions s ON s.id = m.submission_id
				WHERE m.state <> 'done' AND m.state = 'queued' AND m.not_before <= $1`+skipping+` AND s.user_id NOT IN (
					SELECT (SELECT user_id FROM submissions WHERE id = submission_id) FROM markings WHERE state <> 'done' AND state = 'running')
				ORDER BY m.turn, m.id LIMIT 1)`, args...))
		if err != nil || job.MarkingID == 0 {
			return err
		}
		seed := job.Seed
		if pin(&job); job.Seed != seed {
			if err := c.exec(`UPDATE submissions SET seed = $1 WHERE id = $2`, job.Seed, job.ID); err != nil {
				return err
			}
		}
		return c.mustChange(`UPDATE markings SET state = $1, claims = $2, not_before = $3, version = $4 WHERE id = $5`,
			Running, job.Claims, Time{time.Now().Add(lease)}, job.Version, job.MarkingID)
	})
	if err == nil && job.MarkingID == 0 {
		err = ErrNotFound
	}
	return job, err
}

// settle changes a marking and ends the hold on it. It returns ErrNotFound if somebody else has claimed it since, or if it is settled already.
// A lease that has merely run out, as when the database was away, still holds.
func settle(c conn, job Job, changes string, args ...any) error {
	return c.mustChange(`UPDATE markings SET claims = claims + 1, `+changes+` WHERE id = $1 AND claims = $2`, append([]any{job.MarkingID, job.Claims}, args...)...)
}

func (s *Store) writeJob(ctx context.Context, job Job, change func(conn) error) error {
	return s.writeFor(ctx, []UserID{job.UserID}, change)
}

// Renew extends a job's lease, and records its Losses. It returns ErrNotFound if the job is no longer the caller's.
func (s *Store) Renew(ctx context.Context, job Job, lease time.Duration) error {
	return s.writeJob(ctx, job, func(c conn) error {
		return c.mustChange(`UPDATE markings SET state = 'running', not_before = $3, losses = $4 WHERE id = $1 AND claims = $2`,
			job.MarkingID, job.Claims, Time{time.Now().Add(lease)}, job.Losses)
	})
}

// Finish records a job's marks. It returns ErrNotFound if the job is no longer the caller's, so nothing is marked twice.
func (s *Store) Finish(ctx context.Context, job Job, marks Marks) error {
	return s.writeJob(ctx, job, func(c conn) error {
		err := settle(c, job, `state = 'done', failure = '', version = $3, score = $4, visible_score = $5, report = $6`,
			marks.Version, marks.Score, marks.VisibleScore, marks.Report)
		if err != nil || job.Trial || job.Regrade {
			return err
		}
		return updateGrades(c, job.ClassID, job.Page, job.UserID)
	})
}

// Fail gives a job back, to be tried again after a pause, or parked. It is no longer pinned to a version, which may be at fault.
func (s *Store) Fail(ctx context.Context, job Job, cause error, pause time.Duration) error {
	return s.writeJob(ctx, job, func(c conn) error {
		return settle(c, job, `failures = failures + 1, failure = $3, not_before = $4, version = '', losses = $6,
			state = CASE WHEN failures + 1 < $5 THEN 'queued' ELSE 'parked' END`, cause.Error(), Time{time.Now().Add(pause)}, maxFailures, job.Losses)
	})
}

// HandBack returns a job to its place in the queue, unless its Losses park it.
func (s *Store) HandBack(ctx context.Context, job Job) error {
	state, failure := Queued, ""
	if job.Losses >= maxLosses {
		state, failure = Parked, lethal
	}
	return s.writeJob(ctx, job, func(c conn) error {
		return settle(c, job, `state = $3, failure = $4, losses = $5, not_before = 0`, state, failure, job.Losses)
	})
}

// Retry queues the parked markings of a class again. If the class is 0, it queues those of all classes that have not killed their workers.
func (s *Store) Retry(ctx context.Context, class ClassID) error {
	return s.write(ctx, func(c conn) error {
		return c.exec(`
			UPDATE markings SET state = 'queued', failures = 0, not_before = 0, version = '', losses = CASE WHEN losses > 1 THEN 1 ELSE losses END
			WHERE state <> 'done' AND state = 'parked'
			AND ((SELECT class_id FROM submissions WHERE id = submission_id) = $1 OR $1 = 0 AND losses < $2)`, class, maxLosses)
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

// Pile counts the unfinished markings of one exercise.
type Pile struct {
	Page            string
	Queued, Running int
	Oldest          Time
}

// Piles counts the markings that are queued or running in a class, by exercise.
func (s *Store) Piles(ctx context.Context, class ClassID) ([]Pile, error) {
	return all[Pile](s.read(ctx), `
		SELECT s.page, count(CASE WHEN m.state = 'queued' THEN 1 END) AS queued, count(CASE WHEN m.state = 'running' THEN 1 END) AS running,
			min(CASE WHEN m.regrade_id IS NULL THEN s.received END) AS oldest
		FROM markings m JOIN submissions s ON s.id = m.submission_id WHERE `+isOpen+` AND s.class_id = $1 GROUP BY s.page ORDER BY s.page`, class)
}

// ParkedMarking is one that waits for staff.
type ParkedMarking struct {
	Page     string
	UserID   UserID
	Name     string
	Received Time
	Failure  string
}

// ParkedMarkings lists the oldest that are parked in a class.
func (s *Store) ParkedMarkings(ctx context.Context, class ClassID, limit int) ([]ParkedMarking, error) {
	return all[ParkedMarking](s.read(ctx), `
		SELECT s.page, s.user_id, u.name, s.received, m.failure FROM markings m JOIN submissions s ON s.id = m.submission_id JOIN users u ON u.id = s.user_id
		WHERE m.state <> 'done' AND m.state = 'parked' AND s.class_id = $1 ORDER BY m.id LIMIT $2`, class, limit)
}
