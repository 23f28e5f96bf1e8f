package store

import (
	"context"
	"fmt"
)

// Author is the member of staff who makes a change to a class. Whatever takes one is logged.
type Author struct {
	Class ClassID
	User  UserID
}

// Change is a line of a class's log.
type Change struct {
	ID      int64
	Made    Time
	Author  string
	Page    string
	Student string // empty if it concerns everybody
	What    string
}

func (by Author) log(c conn, page string, student UserID, format string, args ...any) error {
	return c.exec(`INSERT INTO changes (class_id, page, student_id, author_id, made, what) VALUES ($1, $2, $3, $4, $5, $6)`,
		by.Class, page, student, by.User, now(), fmt.Sprintf(format, args...))
}

// Changes returns part of the log, newest first. A student or an id to stay below narrows it, unless 0.
func (s *Store) Changes(ctx context.Context, class ClassID, student UserID, before int64, limit int) ([]Change, error) {
	return all[Change](s.read(ctx), `
		SELECT c.id, c.made, c.page, c.what, a.name AS author, COALESCE(s.name, '') AS student
		FROM changes c JOIN users a ON a.id = c.author_id LEFT JOIN users s ON s.id = c.student_id
		WHERE c.class_id = $1 AND (c.student_id = $2 OR $2 = 0) AND (c.id < $3 OR $3 = 0) ORDER BY c.id DESC LIMIT $4`,
		class, student, before, limit)
}
