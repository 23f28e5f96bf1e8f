package store

import (
	"context"
	"strings"
)

// SaveOutput replaces the last output of a place. It returns at once, and keeps transcript.
func (s *Store) SaveOutput(at Place, transcript []byte) {
	s.writeLater(at.User, func(c conn) error {
		return c.exec(`
			INSERT INTO outputs (user_id, page, part, transcript) VALUES ($1, $2, $3, $4)
			ON CONFLICT (user_id, page, part) DO UPDATE SET transcript = excluded.transcript`,
			at.User, at.Page, at.Part, transcript)
	})
}

// Output is the last run of a cell.
type Output struct {
	Part       string
	Transcript []byte
}

// Outputs returns a user's last outputs on a page, by part, including those saved a moment ago.
func (s *Store) Outputs(ctx context.Context, user UserID, page string) (map[string]Output, error) {
	s.flushOrLog()
	return keyed(s.read(ctx), func(o Output) string { return o.Part },
		`SELECT part, transcript FROM outputs WHERE user_id = $1 AND page = $2`, user, page)
}

// AnswerQuiz replaces a user's choices, which are keys without spaces.
func (s *Store) AnswerQuiz(ctx context.Context, at Place, choices []string) error {
	return s.writeFor(ctx, []UserID{at.User}, func(c conn) error {
		return c.exec(`
			INSERT INTO quiz_answers (user_id, page, part, choices) VALUES ($1, $2, $3, $4)
			ON CONFLICT (user_id, page, part) DO UPDATE SET choices = excluded.choices`,
			at.User, at.Page, at.Part, strings.Join(choices, " "))
	})
}

// Progress has an entry for each cell that a user has run and each quiz that they have answered, with its choices.
type Progress map[Place][]string

// Progress returns what a user has done on every page.
func (s *Store) Progress(ctx context.Context, user UserID) (Progress, error) {
	s.flushOrLog()
	rows, err := all[struct{ Page, Part, Choices string }](s.read(ctx), `
		SELECT page, part, '' AS choices FROM outputs WHERE user_id = $1
		UNION ALL SELECT page, part, choices FROM quiz_answers WHERE user_id = $1`, user)
	progress := make(Progress, len(rows))
	for _, row := range rows {
		at := Place{user, row.Page, row.Part}
		progress[at] = append(progress[at], strings.Fields(row.Choices)...)
	}
	return progress, err
}
