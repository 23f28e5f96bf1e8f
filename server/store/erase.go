package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrNotScrubbed says that rows were deleted, but that their bytes may still be in the database's file.
var ErrNotScrubbed = errors.New("the database's file could not be rewritten")

// DeleteUser removes an account with all its work and marks. What others have written stays.
func (s *Store) DeleteUser(ctx context.Context, by, user UserID) error {
	if user == FirstAdministrator || user == by {
		return Refusal("Neither the first administrator's account nor your own can be deleted.")
	}
	return s.erase(ctx, func(c conn) error {
		classes, err := all[Membership](c, selectMemberships+` WHERE c.id IN (SELECT class_id FROM members WHERE user_id = $1)`, user)
		if err != nil {
			return err
		} else if err := deleteUser(c, user); err != nil {
			return err
		}
		for _, class := range classes {
			if instructors, err := countInstructors(c, class.ID); err != nil {
				return err
			} else if instructors == 0 {
				return Refusal("They are the only instructor of " + class.Name + ". Add another one first.")
			} else if err := (Author{class.ID, by}).log(c, "", 0, "A member's account was deleted, with their work and marks"); err != nil {
				return err
			}
		}
		return nil
	})
}

func deleteUser(c conn, user UserID) error {
	if _, err := one[User](c, `SELECT * FROM users WHERE id = $1`, user); err != nil {
		return err
	} else if err := leaveMarkers(c, user); err != nil {
		return err
	}
	return deleteRows(c, user, func(h holding) string { return h.ofUser })
}

// leaveMarkers blanks a user's places in threads that others share, and gives those and their lines in classes' logs to a nameless account.
func leaveMarkers(c conn, user UserID) error {
	const gone = "This was deleted with its author's account."
	nobody, err := one[UserID](c, `INSERT INTO users (login, name, role, disabled) VALUES ('', 'Deleted account', $1, TRUE) RETURNING id`, Guest)
	if err != nil {
		return err
	}
	return errors.Join(
		c.exec(`
			UPDATE questions SET user_id = $2, title = 'A deleted question', body = $3, part = '', code = '', transcript = NULL, answered = TRUE
			WHERE user_id = $1 AND NOT private AND EXISTS (SELECT 1 FROM replies r WHERE r.question_id = questions.id AND r.user_id <> $1)`,
			user, nobody, gone),
		c.exec(`UPDATE replies SET user_id = $2, body = $3 WHERE user_id = $1 AND question_id NOT IN (SELECT id FROM questions WHERE user_id = $1)`,
			user, nobody, gone),
		c.exec(`UPDATE changes SET author_id = $2 WHERE author_id = $1`, user, nobody),
		c.exec(`
			DELETE FROM users WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM questions WHERE user_id = $1)
			AND NOT EXISTS (SELECT 1 FROM replies WHERE user_id = $1) AND NOT EXISTS (SELECT 1 FROM changes WHERE author_id = $1)`, nobody))
}

// DeleteClass removes a class with its attempts, marks, questions and log, and the guests who came only for it.
// Other people keep their accounts, drafts and notebooks.
func (s *Store) DeleteClass(ctx context.Context, class ClassID) error {
	return s.erase(ctx, func(c conn) error {
		guests, err := all[UserID](c, `
			SELECT user_id FROM members m JOIN users u ON u.id = m.user_id WHERE m.class_id = $1 AND u.role = $2
			AND NOT EXISTS (SELECT 1 FROM members other WHERE other.user_id = u.id AND other.class_id <> $1)`, class, Guest)
		if err != nil {
			return err
		}
		// Without its last admission an account would enter all its classes, whoever had claimed it.
		confined, err := all[UserID](c, `SELECT user_id FROM admissions GROUP BY user_id HAVING count(*) = 1 AND max(class_id) = $1`, class)
		for i := 0; i < len(confined) && err == nil; i++ {
			err = unconfine(c, confined[i])
		}
		if err == nil {
			err = deleteRows(c, class, func(h holding) string { return h.ofClass })
		}
		for i := 0; i < len(guests) && err == nil; i++ {
			err = deleteUser(c, guests[i])
		}
		return err
	})
}

func deleteRows(c conn, owner any, condition func(holding) string) error {
	for _, h := range slices.Backward(holdings()) {
		if condition(h) == "" {
			continue
		} else if err := c.exec(`DELETE FROM `+h.table+` WHERE `+condition(h), owner); err != nil {
			return err
		}
	}
	return nil
}

// erase makes a change, and then rids the database's file of what it deleted.
func (s *Store) erase(ctx context.Context, change func(conn) error) error {
	s.flushOrLog()
	if err := s.write(ctx, change); err != nil || s.scrub == nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.scrub(s.read(ctx).unhurried()); err != nil {
		return fmt.Errorf("%w: %w", ErrNotScrubbed, err)
	}
	return nil
}
