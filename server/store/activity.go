package store

import (
	"context"
	"time"
)

// Finding is a mistake that can be counted across a class.
type Finding struct {
	Kind    string
	Message string
	// Students is how many have met it.
	Students int
}

// NoteActivity records a run or a marking, which failed if it has findings. It returns at once.
func (s *Store) NoteActivity(class ClassID, at Place, findings []Finding) {
	moment, failures, message := now(), 0, ""
	if len(findings) > 0 {
		failures, message = 1, findings[0].Message
	}
	s.writeLater(at.User, func(c conn) error {
		for _, finding := range findings {
			if err := c.exec(`
				INSERT INTO findings (class_id, user_id, kind, latest, message) VALUES ($1, $2, $3, $4, $5)
				ON CONFLICT (class_id, user_id, kind) DO UPDATE SET latest = excluded.latest, message = excluded.message`,
				class, at.User, finding.Kind, moment, finding.Message); err != nil {
				return err
			}
		}
		return c.exec(`
			INSERT INTO activity (class_id, user_id, page, part, failures, since, latest, message) VALUES ($1, $2, $3, $4, $5, $6, $6, $7)
			ON CONFLICT (class_id, user_id, page, part) DO UPDATE SET latest = excluded.latest, message = excluded.message,
				failures = excluded.failures * (activity.failures + 1),
				since = CASE WHEN activity.failures > 0 THEN activity.since ELSE excluded.since END`,
			class, at.User, at.Page, at.Part, failures, moment, message)
	})
}

// Activity is how a student fares with one cell or exercise.
type Activity struct {
	UserID     UserID
	Name       string
	Page, Part string
	// Failures counts those in a row, from Since to Latest, and Message is the last one's.
	Failures      int
	Since, Latest Time
	Message       string
}

// Activity returns what students have done since a time, latest first, and their commonest findings.
func (s *Store) Activity(ctx context.Context, class ClassID, since time.Time) ([]Activity, []Finding, error) {
	s.flushOrLog()
	const recent = ` a JOIN members m ON m.class_id = a.class_id AND m.user_id = a.user_id
		WHERE a.class_id = $1 AND m.role = $2 AND a.latest >= $3`
	activity, err := all[Activity](s.read(ctx), `
		SELECT a.user_id, m.name, a.page, a.part, a.failures, a.since, a.latest, a.message FROM activity`+recent+` ORDER BY a.latest DESC, a.user_id, a.page, a.part`,
		class, Student, Time{since})
	if err != nil {
		return nil, nil, err
	}
	findings, err := all[Finding](s.read(ctx), `
		SELECT a.kind, max(a.message) AS message, count(*) AS students FROM findings`+recent+`
		GROUP BY a.kind ORDER BY students DESC, a.kind LIMIT 10`, class, Student, Time{since})
	return activity, findings, err
}
