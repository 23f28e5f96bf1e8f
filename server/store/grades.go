package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/jmoiron/sqlx"

	"stride/server/terms"
)

// Grade is a cell of the gradebook.
type Grade struct {
	Page   string
	UserID UserID
	// Score is what the attempts come to under the student's terms, and Override what staff put in its place. Either may be nil.
	Score, Override *float64
	Late, Pending   bool
	Comment         string
}

// Final is the mark that stands, or nil.
func (g Grade) Final() *float64 {
	if g.Override != nil {
		return g.Override
	}
	return g.Score
}

// updateGrades works out the grades on a page afresh: one user's, or everybody's if user is 0.
func updateGrades(c conn, class ClassID, page string, user UserID) error {
	schedule, err := schedule(c, class, user)
	if err != nil {
		return err
	}
	which, args := ` AND s.page = $2`, []any{class, page}
	if user != 0 {
		which, args = which+` AND s.user_id = $3`, append(args, user)
	}
	stored, err := keyed(c, func(g Grade) UserID { return g.UserID }, selectGrades+which, args...)
	if err != nil {
		return err
	}
	scores, err := all[Score](c, selectScores+which+` ORDER BY s.received, s.id`, args...)
	if err != nil {
		return err
	}
	attempts := map[UserID][]terms.Attempt{}
	for _, score := range scores {
		attempts[score.UserID] = append(attempts[score.UserID], score.Attempt(true))
	}
	for user, theirs := range attempts {
		grade := schedule.TermsFor(page, user).Grade(theirs)
		if old, found := stored[user]; found && points(old.Score) == points(grade.Score) && old.Late == grade.Late && old.Pending == grade.Pending {
			continue
		}
		if err := c.exec(`
			INSERT INTO grades (class_id, page, user_id, score, late, pending) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (class_id, page, user_id) DO UPDATE SET score = excluded.score, late = excluded.late, pending = excluded.pending`,
			class, page, user, grade.Score, grade.Late, grade.Pending); err != nil {
			return err
		}
	}
	return nil
}

const selectGrades = `SELECT page, user_id, score, override, late, pending, comment FROM grades s WHERE class_id = $1`

// Grades returns one student's grades by page.
func (s *Store) Grades(ctx context.Context, class ClassID, user UserID) (map[string]Grade, error) {
	return keyed(s.read(ctx), func(g Grade) string { return g.Page }, selectGrades+` AND user_id = $2`, class, user)
}

// Standing is what the gradebook shows of a Grade.
type Standing struct {
	Score                                       float64
	Marked, Late, Pending, Overridden, Comments bool
}

// Column returns everybody's standing on a page.
func (s *Store) Column(ctx context.Context, class ClassID, page string) (map[UserID]Standing, error) {
	// Reading a value costs more than computing one, and a gradebook reads tens of thousands of rows: hence the flags.
	column := map[UserID]Standing{}
	var user, flags int64
	var score float64
	return column, s.read(ctx).each(func(row *sqlx.Rows) error {
		err := row.Scan(&user, &score, &flags)
		column[UserID(user)] = Standing{score, flags&1 != 0, flags&2 != 0, flags&4 != 0, flags&8 != 0, flags&16 != 0}
		return err
	}, `
		SELECT user_id, COALESCE(override, score, 0),
			CASE WHEN COALESCE(override, score) IS NULL THEN 0 ELSE 1 END + CASE WHEN late THEN 2 ELSE 0 END +
			CASE WHEN pending THEN 4 ELSE 0 END + CASE WHEN override IS NULL THEN 0 ELSE 8 END + CASE WHEN comment = '' THEN 0 ELSE 16 END
		FROM grades WHERE class_id = $1 AND page = $2`, class, page)
}

// Review sets a student's override, which may be nil, and the comment that they see. A changed override needs a reason.
func (s *Store) Review(ctx context.Context, by Author, review Grade, reason string) error {
	return s.write(ctx, func(c conn) error {
		if _, err := member(c, by.Class, review.UserID); err != nil {
			return err
		}
		old, err := optional(one[Grade](c, selectGrades+` AND page = $2 AND user_id = $3`, by.Class, review.Page, review.UserID))
		if from, to := points(old.Override), points(review.Override); from != to {
			if reason == "" {
				return Refusal("Give a reason for the override. It goes into the log, and the student does not see it.")
			}
			err = errors.Join(err, by.log(c, review.Page, review.UserID,
				"Override changed from %s to %s (marked %s): %s", from, to, points(old.Score), reason))
		}
		if old.Comment != review.Comment {
			err = errors.Join(err, by.log(c, review.Page, review.UserID, "Comment set to “%s”", review.Comment))
		}
		return errors.Join(err, c.exec(`
			INSERT INTO grades (class_id, page, user_id, override, comment) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (class_id, page, user_id) DO UPDATE SET override = excluded.override, comment = excluded.comment`,
			by.Class, review.Page, review.UserID, review.Override, review.Comment))
	})
}

func points(score *float64) string {
	if score == nil {
		return "none"
	}
	return strconv.FormatFloat(*score, 'f', -1, 64)
}
