package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"stride/server/terms"
)

// Schedule holds the terms of a class's pages.
type Schedule struct {
	workshop    bool
	assignments map[string]assignment
	extensions  map[string]map[UserID]Extension // by page
}

type assignment struct {
	ClassID                ClassID
	Page                   string
	Withheld               bool
	Released, Due          Time
	LateDays, LatePercent  int
	Attempts               int
	CountsLast             bool
	HiddenChecks, Solution terms.Disclosure
	// LatestDue is that of the longest extension.
	LatestDue Time
}

// Extension is one student's own deadline, extra attempts, or both.
type Extension struct {
	Page          string
	UserID        UserID
	Name          string
	Due           Time
	ExtraAttempts int
}

// Schedule reads a class's terms, with one user's extensions, or everybody's if user is 0.
func (s *Store) Schedule(ctx context.Context, class ClassID, user UserID) (Schedule, error) {
	return schedule(s.read(ctx), class, user)
}

func schedule(c conn, class ClassID, user UserID) (s Schedule, err error) {
	if s.workshop, err = one[bool](c, `SELECT workshop FROM classes WHERE id = $1`, class); err != nil {
		return s, err
	}
	const granted = ` FROM extensions e JOIN members m ON m.class_id = e.class_id AND m.user_id = e.user_id WHERE e.class_id = $1`
	s.assignments, err = keyed(c, func(a assignment) string { return a.Page }, `
		SELECT a.*, (SELECT e.due`+granted+` AND e.page = a.page AND e.due IS NOT NULL ORDER BY e.due DESC LIMIT 1) AS latest_due
		FROM assignments a WHERE a.class_id = $1`, class)
	if err != nil {
		return s, err
	}
	query, args := `SELECT e.page, e.user_id, e.due, e.extra_attempts, m.name`+granted, []any{class}
	if user != 0 {
		query, args = query+` AND e.user_id = $2`, append(args, user)
	}
	extensions, err := all[Extension](c, query, args...)
	s.extensions = map[string]map[UserID]Extension{}
	for _, extension := range extensions {
		if s.extensions[extension.Page] == nil {
			s.extensions[extension.Page] = map[UserID]Extension{}
		}
		s.extensions[extension.Page][extension.UserID] = extension
	}
	return s, err
}

// Terms are a page's terms for the whole class. A page that was never scheduled is open, with no deadline.
func (s Schedule) Terms(page string) terms.Terms {
	a, scheduled := s.assignments[page]
	switch {
	case !scheduled && s.workshop:
		return terms.Terms{HiddenChecks: terms.Shown, Solution: terms.Kept}
	case !scheduled:
		return terms.Terms{HiddenChecks: terms.AfterClose, Solution: terms.Kept}
	}
	return terms.Terms{
		Withheld: a.Withheld, Release: a.Released.Time, Due: a.Due.Time, LateDays: a.LateDays, LatePercent: a.LatePercent,
		Attempts: a.Attempts, CountsLast: a.CountsLast, HiddenChecks: a.HiddenChecks, Solution: a.Solution,
	}
}

// TermsFor are one student's terms.
func (s Schedule) TermsFor(page string, user UserID) terms.Terms {
	extension := s.extensions[page][user]
	return s.Terms(page).With(terms.Extension{Due: extension.Due.Time, ExtraAttempts: extension.ExtraAttempts})
}

// Extensions are those granted on a page. The caller must not change them.
func (s Schedule) Extensions(page string) map[UserID]Extension { return s.extensions[page] }

// Disclosed says whether a student may now see a page's hidden checks, and its solution.
func (s Schedule) Disclosed(page string, user UserID) (hiddenChecks, solution bool) {
	own, latest, at := s.TermsFor(page, user), s.assignments[page].LatestDue.Time, now().Time
	return own.Discloses(own.HiddenChecks, latest, at), own.Discloses(own.Solution, latest, at)
}

// ChangeTerms edits a page's terms for the whole class, and brings its grades into line.
func (s *Store) ChangeTerms(ctx context.Context, by Author, page string, edit func(*terms.Terms) error) error {
	return s.write(ctx, func(c conn) error {
		before, err := schedule(c, by.Class, by.User)
		if err != nil {
			return err
		}
		t := before.Terms(page)
		if err := edit(&t); err != nil {
			return err
		}
		changed := describeChange(before.Terms(page), t)
		if changed == "" {
			return nil
		}
		return errors.Join(
			c.exec(`DELETE FROM assignments WHERE class_id = $1 AND page = $2`, by.Class, page),
			c.exec(`
				INSERT INTO assignments (class_id, page, withheld, released, due, late_days, late_percent, attempts, counts_last, hidden_checks, solution)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`, by.Class, page, t.Withheld, Time{t.Release}, Time{t.Due},
				t.LateDays, t.LatePercent, t.Attempts, t.CountsLast, t.HiddenChecks, t.Solution),
			by.log(c, page, 0, "Terms changed: %s", changed),
			updateGrades(c, by.Class, page, 0))
	})
}

func describeChange(from, to terms.Terms) string {
	var changes []string
	note := func(name string, from, to any) {
		if from != to {
			changes = append(changes, fmt.Sprintf("%s from %v to %v", name, from, to))
		}
	}
	note("withheld", from.Withheld, to.Withheld)
	note("release", Time{from.Release}.words(), Time{to.Release}.words())
	note("deadline", Time{from.Due}.words(), Time{to.Due}.words())
	note("late days", from.LateDays, to.LateDays)
	note("percent lost a day", from.LatePercent, to.LatePercent)
	note("attempt cap", from.Attempts, to.Attempts)
	note("last attempt counts", from.CountsLast, to.CountsLast)
	note("hidden checks", from.HiddenChecks, to.HiddenChecks)
	note("solution", from.Solution, to.Solution)
	return strings.Join(changes, "; ")
}

func (t Time) words() string {
	if t.IsZero() {
		return "none"
	}
	return t.UTC().Format("2 Jan 2006 15:04 UTC")
}

// Extend replaces a student's extension. One that grants nothing is withdrawn.
func (s *Store) Extend(ctx context.Context, by Author, e Extension) error {
	return s.write(ctx, func(c conn) error {
		if _, err := member(c, by.Class, e.UserID); err != nil {
			return err
		}
		err := c.exec(`DELETE FROM extensions WHERE class_id = $1 AND page = $2 AND user_id = $3`, by.Class, e.Page, e.UserID)
		what := "Extension withdrawn"
		if err == nil && (!e.Due.IsZero() || e.ExtraAttempts > 0) {
			what = fmt.Sprintf("Extension granted: own deadline %s; extra attempts %d", e.Due.words(), e.ExtraAttempts)
			err = c.exec(`INSERT INTO extensions (class_id, page, user_id, due, extra_attempts) VALUES ($1, $2, $3, $4, $5)`,
				by.Class, e.Page, e.UserID, e.Due, e.ExtraAttempts)
		}
		return errors.Join(err, by.log(c, e.Page, e.UserID, "%s", what), updateGrades(c, by.Class, e.Page, e.UserID))
	})
}
