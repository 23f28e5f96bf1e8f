package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"stride/server/terms"
)

// Submission is an answer as it was received.
type Submission struct {
	ID      int64
	ClassID ClassID
	Page    string
	UserID  UserID
	// Trial says that only the visible checks are run. A trial uses no attempt, and only the latest is kept.
	Trial bool
	// Token is the browser's name for the request, so that sending it again uses no second attempt.
	Token    string
	Received Time
	// Seed makes the inputs, at a regrade too.
	Seed   int64
	Source string
}

// Marks are the result of a marking. The scores are nil until there is one.
type Marks struct {
	// Version is that of the exercise.
	Version      string
	Score        *float64
	VisibleScore *float64
	Report       []byte
}

// Attempt is a submission with the marking that is in force.
type Attempt struct {
	Submission
	Marks
	State   State
	Failure string
	// Ahead counts the markings before this one in the queue.
	Ahead int
	// Regraded is when a regrade changed the score, and Former what it was.
	Regraded Time
	Former   *float64
}

// turnSpacing is how far a user's waiting answers are spread through the queue, so that others get in between.
const turnSpacing = 30 * time.Second

// Submit records an answer and queues it, unless it is past the student's cap on attempts.
func (s *Store) Submit(ctx context.Context, sub Submission, capped bool) error {
	return s.writeFor(ctx, []UserID{sub.UserID}, func(c conn) error {
		const theirs = ` FROM submissions WHERE class_id = $1 AND page = $2 AND user_id = $3`
		earlier, err := one[struct{ Attempts, Repeats int }](c, `
			SELECT count(CASE WHEN NOT trial THEN 1 END) AS attempts, count(CASE WHEN token = $4 AND token <> '' THEN 1 END) AS repeats`+theirs,
			sub.ClassID, sub.Page, sub.UserID, sub.Token)
		if err != nil || earlier.Repeats > 0 {
			return err
		}
		schedule, err := schedule(c, sub.ClassID, sub.UserID)
		if err != nil {
			return err
		}
		if limit := schedule.TermsFor(sub.Page, sub.UserID).Attempts; capped && !sub.Trial && limit > 0 && earlier.Attempts >= limit {
			return Refusal(fmt.Sprintf("You have used every attempt (%d). Check still works.", limit))
		}
		// One that is running stays for now, and so still counts against its user's share of the workers.
		if err := c.exec(`DELETE`+theirs+` AND trial AND (SELECT state FROM markings WHERE id = marking_id) <> $4`,
			sub.ClassID, sub.Page, sub.UserID, Running); err != nil {
			return err
		}
		if err := enqueue(c, sub); err != nil || sub.Trial {
			return err
		}
		return updateGrades(c, sub.ClassID, sub.Page, sub.UserID)
	})
}

func enqueue(c conn, sub Submission) error {
	last, err := one[Time](c, `
		SELECT max(m.turn) FROM markings m JOIN submissions s ON s.id = m.submission_id
		WHERE `+isOpen+` AND m.regrade_id IS NULL AND s.user_id = $1`, sub.UserID)
	if err != nil {
		return err
	}
	turn := now()
	if spaced := last.Add(turnSpacing); spaced.After(turn.Time) {
		turn.Time = spaced
	}
	id, err := one[int64](c, `
		INSERT INTO submissions (class_id, page, user_id, trial, token, received, seed, source) VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`,
		sub.ClassID, sub.Page, sub.UserID, sub.Trial, sub.Token, sub.Received, rand.Int64(), sub.Source)
	if err != nil {
		return err
	}
	marking, err := one[int64](c, `INSERT INTO markings (submission_id, state, turn) VALUES ($1, $2, $3) RETURNING id`, id, Queued, turn)
	return errors.Join(err, c.exec(`UPDATE submissions SET marking_id = $1 WHERE id = $2`, marking, id))
}

const (
	submissionColumns = `s.id, s.class_id, s.page, s.user_id, s.trial, s.token, s.received, s.seed, s.source`
	inForce           = ` FROM submissions s JOIN markings m ON m.id = s.marking_id`
)

// Attempts returns a user's answers to an exercise, oldest first.
func (s *Store) Attempts(ctx context.Context, class ClassID, page string, user UserID) ([]Attempt, error) {
	return all[Attempt](s.read(ctx), `
		SELECT `+submissionColumns+`, s.regraded, s.former, m.state, m.failure, m.version, m.score, m.visible_score, m.report,
			CASE WHEN m.state = 'queued' THEN (
				SELECT count(*) FROM markings other WHERE other.state <> 'done' AND other.state IN ('queued', 'running') AND other.turn < m.turn
			) ELSE 0 END AS ahead`+inForce+`
		WHERE s.class_id = $1 AND s.page = $2 AND s.user_id = $3 ORDER BY s.received, s.id`, class, page, user)
}

// Score is an attempt without its texts.
type Score struct {
	Page         string
	UserID       UserID
	Received     Time
	Score        *float64
	VisibleScore *float64
}

// Attempt gives the score as far as a student may know it.
func (s Score) Attempt(disclosed bool) terms.Attempt {
	if disclosed {
		return terms.Attempt{Received: s.Received.Time, Score: s.Score}
	}
	return terms.Attempt{Received: s.Received.Time, Score: s.VisibleScore}
}

const selectScores = `SELECT s.page, s.user_id, s.received, m.score, m.visible_score` + inForce + ` WHERE NOT s.trial AND s.class_id = $1`

// Scores returns all of a user's attempts in a class, oldest first.
func (s *Store) Scores(ctx context.Context, class ClassID, user UserID) ([]Score, error) {
	return all[Score](s.read(ctx), selectScores+` AND s.user_id = $2 ORDER BY s.received, s.id`, class, user)
}

// Outdated counts students' attempts at an exercise that another version of it marked.
func (s *Store) Outdated(ctx context.Context, class ClassID, page, version string) (int, error) {
	return one[int](s.read(ctx), `
		SELECT count(*)`+inForce+` JOIN members r ON r.class_id = s.class_id AND r.user_id = s.user_id
		WHERE s.class_id = $1 AND s.page = $2 AND NOT s.trial AND r.role = $3 AND m.state = $4 AND m.version <> $5`,
		class, page, Student, Done, version)
}
