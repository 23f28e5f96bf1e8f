package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"stride/server/terms"
)

// Regrade marks attempts again without changing anything, until it is applied.
type Regrade struct {
	ID      int64
	ClassID ClassID
	Page    string
	Started Time
	// Outcome is empty while the regrade is a preview.
	Outcome string
}

// regradeDelay puts a regrade behind the students who are waiting for their marks.
const regradeDelay = time.Hour

// StartRegrade queues the marked attempts on a page: one student's, or every student's if that is 0.
// It discards an earlier preview of the page, which could otherwise undo this one.
func (s *Store) StartRegrade(ctx context.Context, class ClassID, page string, student UserID) (id int64, err error) {
	err = s.write(ctx, func(c conn) error {
		if err := discardRegrades(c, `class_id = $1 AND page = $2`, class, page); err != nil {
			return err
		}
		id, err = one[int64](c, `INSERT INTO regrades (class_id, page, started, outcome) VALUES ($1, $2, $3, '') RETURNING id`, class, page, now())
		if err != nil {
			return err
		}
		err = c.mustChange(`
			INSERT INTO markings (submission_id, regrade_id, state, turn)
			SELECT s.id, $1, $2, $3`+inForce+` JOIN members r ON r.class_id = s.class_id AND r.user_id = s.user_id
			WHERE s.class_id = $4 AND s.page = $5 AND (s.user_id = $6 OR $6 = 0) AND NOT s.trial AND m.state = $7 AND r.role = $8 ORDER BY s.id`,
			id, Queued, Time{time.Now().Add(regradeDelay)}, class, page, student, Done, Student)
		if errors.Is(err, ErrNotFound) {
			return Refusal("No student's attempt has been marked yet, so there is nothing to regrade.")
		}
		return err
	})
	return id, err
}

func discardRegrades(c conn, condition string, args ...any) error {
	return errors.Join(
		c.exec(`DELETE FROM markings WHERE regrade_id IN (SELECT id FROM regrades WHERE outcome = '' AND `+condition+`)`, args...),
		c.exec(`UPDATE regrades SET outcome = 'discarded' WHERE outcome = '' AND `+condition, args...))
}

// DiscardRegrade drops a preview.
func (s *Store) DiscardRegrade(ctx context.Context, class ClassID, id int64) error {
	return s.write(ctx, func(c conn) error { return discardRegrades(c, `class_id = $1 AND id = $2`, class, id) })
}

// OpenRegrade returns the id of a page's preview, or 0.
func (s *Store) OpenRegrade(ctx context.Context, class ClassID, page string) (int64, error) {
	return optional(one[int64](s.read(ctx), `SELECT id FROM regrades WHERE class_id = $1 AND page = $2 AND outcome = ''`, class, page))
}

// Preview is what a regrade would do.
type Preview struct {
	Regrade
	Total, Waiting, Parked int
	// Students has a row for everybody concerned, by name.
	Students []Shift
	attempts []remarked
}

// Shift is one student's grade now, after the regrade, and after one that lowers no attempt's mark.
type Shift struct {
	UserID                    UserID
	Name                      string
	Before, After, NeverLower *float64
	Overridden                bool
	// Unfinished says that one of their attempts has no new mark. It would keep its old one.
	Unfinished bool
}

type remarked struct {
	ID         int64
	UserID     UserID
	Name       string
	Received   Time
	Overridden bool
	Old, New   *float64
	MarkingID  *int64
	State      State
}

// replaces says whether the attempt takes its new mark.
func (r remarked) replaces(neverLower bool) bool {
	return r.New != nil && (!neverLower || *r.New >= *r.Old)
}

// Preview works out a regrade's effect from the markings that are done.
func (s *Store) Preview(ctx context.Context, class ClassID, id int64) (Preview, error) {
	return preview(s.read(ctx), class, id)
}

func preview(c conn, class ClassID, id int64) (p Preview, err error) {
	if p.Regrade, err = one[Regrade](c, `SELECT * FROM regrades WHERE class_id = $1 AND id = $2`, class, id); err != nil || p.Outcome != "" {
		return p, err
	}
	schedule, err := schedule(c, class, 0)
	if err != nil {
		return p, err
	}
	p.attempts, err = all[remarked](c, `
		SELECT s.id, s.user_id, r.name, s.received, g.override IS NOT NULL AS overridden,
			m.score AS old, n.score AS new, n.id AS marking_id, COALESCE(n.state, '') AS state`+inForce+`
		JOIN members r ON r.class_id = s.class_id AND r.user_id = s.user_id
		JOIN grades g ON g.class_id = s.class_id AND g.page = s.page AND g.user_id = s.user_id
		LEFT JOIN markings n ON n.submission_id = s.id AND n.regrade_id = $3
		WHERE s.class_id = $1 AND s.page = $2 AND NOT s.trial ORDER BY lower(r.name), s.user_id, s.received, s.id`, class, p.Page, id)
	for rest := p.attempts; len(rest) > 0; {
		count := slices.IndexFunc(rest, func(r remarked) bool { return r.UserID != rest[0].UserID })
		if count < 0 {
			count = len(rest)
		}
		p.add(schedule.TermsFor(p.Page, rest[0].UserID), rest[:count])
		rest = rest[count:]
	}
	return p, err
}

// add takes in one student's attempts, if the regrade concerns any of them.
func (p *Preview) add(t terms.Terms, theirs []remarked) {
	grade := func(takesNew func(remarked) bool) *float64 {
		attempts := make([]terms.Attempt, len(theirs))
		for i, r := range theirs {
			if attempts[i] = (terms.Attempt{Received: r.Received.Time, Score: r.Old}); takesNew(r) {
				attempts[i].Score = r.New
			}
		}
		return t.Grade(attempts).Score
	}
	shift := Shift{
		UserID: theirs[0].UserID, Name: theirs[0].Name, Overridden: theirs[0].Overridden,
		Before:     grade(func(remarked) bool { return false }),
		After:      grade(func(r remarked) bool { return r.replaces(false) }),
		NeverLower: grade(func(r remarked) bool { return r.replaces(true) }),
	}
	before := p.Total
	for _, r := range theirs {
		switch r.State {
		case "":
			continue
		case Parked:
			p.Parked++
		case Queued, Running:
			p.Waiting++
		}
		p.Total++
		shift.Unfinished = shift.Unfinished || r.State != Done
	}
	if p.Total > before {
		p.Students = append(p.Students, shift)
	}
}

// ApplyRegrade puts the new marks in force. With neverLower, an attempt keeps a higher mark that it had.
func (s *Store) ApplyRegrade(ctx context.Context, by Author, id int64, neverLower bool) error {
	return s.write(ctx, func(c conn) error {
		p, err := preview(c, by.Class, id)
		switch {
		case err != nil:
			return err
		case p.Outcome != "":
			return Refusal("This regrade has already been " + p.Outcome + ".")
		case p.Waiting > 0:
			return Refusal("Some attempts are still being marked again. Apply the regrade when its preview is complete.")
		}
		for _, r := range p.attempts {
			if !r.replaces(neverLower) {
				continue
			}
			err := c.exec(`UPDATE submissions SET marking_id = $1 WHERE id = $2`, r.MarkingID, r.ID)
			if *r.New != *r.Old {
				err = errors.Join(err, c.exec(`UPDATE submissions SET regraded = $1, former = $2 WHERE id = $3`, now(), r.Old, r.ID),
					by.log(c, p.Page, r.UserID, "The attempt of %s regraded from %s to %s", r.Received.words(), points(r.Old), points(r.New)))
			}
			if err != nil {
				return err
			}
		}
		what := "Regrade of %d attempts applied"
		if neverLower {
			what += ", lowering no mark"
		}
		return errors.Join(
			c.exec(`DELETE FROM markings WHERE regrade_id = $1 AND state = $2`, id, Parked),
			c.exec(`UPDATE regrades SET outcome = 'applied' WHERE id = $1`, id),
			by.log(c, p.Page, 0, what, p.Total-p.Parked),
			updateGrades(c, by.Class, p.Page, 0))
	})
}
