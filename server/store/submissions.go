package store

import (
	"context"
	"database/sql"
	"time"
)

// Submission is an answer as it was received.
type Submission struct {
	ID       int64
	User     UserID
	Exercise string
	Source   string
	Received time.Time
	// Marks is the grader's report, and nil until there is one.
	Marks []byte
}

// Submit records an answer as received now, before anything tries to mark it.
func (s *Store) Submit(ctx context.Context, user UserID, exercise, source string) (Submission, error) {
	submission := Submission{User: user, Exercise: exercise, Source: source, Received: time.Now()}
	err := s.db.QueryRowContext(ctx,
		`INSERT INTO submissions (user_id, exercise, source, received_at) VALUES ($1, $2, $3, $4) RETURNING id`,
		user, exercise, source, submission.Received.UnixMilli()).Scan(&submission.ID)
	return submission, err
}

// SaveMarks records the grader's report on a submission.
func (s *Store) SaveMarks(ctx context.Context, id int64, marks []byte) error {
	_, err := s.db.ExecContext(ctx, `UPDATE submissions SET marks = $1 WHERE id = $2`, marks, id)
	return err
}

// Submissions returns a user's answers to an exercise, oldest first.
func (s *Store) Submissions(ctx context.Context, user UserID, exercise string) ([]Submission, error) {
	return s.submissionsWhere(ctx, `user_id = $1 AND exercise = $2`, user, exercise)
}

// Unmarked returns everybody's submissions that have no marks, oldest first.
func (s *Store) Unmarked(ctx context.Context) ([]Submission, error) {
	return s.submissionsWhere(ctx, `marks IS NULL`)
}

func (s *Store) submissionsWhere(ctx context.Context, condition string, args ...any) ([]Submission, error) {
	var submissions []Submission
	err := s.collect(ctx, func(row *sql.Rows) error {
		var next Submission
		var received int64
		err := row.Scan(&next.ID, &next.User, &next.Exercise, &next.Source, &received, &next.Marks)
		next.Received = time.UnixMilli(received)
		submissions = append(submissions, next)
		return err
	}, `SELECT id, user_id, exercise, source, received_at, marks FROM submissions WHERE `+condition+` ORDER BY id`, args...)
	return submissions, err
}
