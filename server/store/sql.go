package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/jmoiron/sqlx"
)

// ErrNotFound says that there is no such row, or none that the caller may have.
var ErrNotFound = errors.New("not found")

// Refusal is a change that the rules forbid, worded for whoever asked for it.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Time is stored in milliseconds. The zero Time is NULL.
type Time struct{ time.Time }

func now() Time { return Time{time.Now()} }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) {
	if t.IsZero() {
		return nil, nil
	}
	return t.UnixMilli(), nil
}

// Scan implements sql.Scanner.
func (t *Time) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		*t = Time{}
	case int64:
		*t = Time{time.UnixMilli(value)}
	default:
		return fmt.Errorf("a %T is not a time", value)
	}
	return nil
}

// columnName turns a field such as StudentID into student_id.
func columnName(field string) string {
	var name strings.Builder
	for i, letter := range field {
		if i > 0 && unicode.IsUpper(letter) && unicode.IsLower(rune(field[i-1])) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}

// conn is the database or a transaction, with the context of the call.
type conn struct {
	ctx context.Context
	db  sqlx.ExtContext
}

func (s *Store) read(ctx context.Context) conn { return conn{ctx, s.db} }

// write runs change in a transaction.
func (s *Store) write(ctx context.Context, change func(conn) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := s.db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := change(conn{ctx, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// writeOne runs one statement, which must change a row.
func (s *Store) writeOne(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(c conn) error { return c.mustChange(query, args...) })
}

// insert runs one statement that returns an id.
func (s *Store) insert(ctx context.Context, query string, args ...any) (id int64, err error) {
	err = s.write(ctx, func(c conn) error {
		id, err = one[int64](c, query, args...)
		return err
	})
	return id, err
}

func (c conn) exec(query string, args ...any) error {
	_, err := c.db.ExecContext(c.ctx, query, args...)
	return err
}

// mustChange returns ErrNotFound if the statement touches no row.
func (c conn) mustChange(query string, args ...any) error {
	result, err := c.db.ExecContext(c.ctx, query, args...)
	if err != nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return ErrNotFound
	}
	return err
}

func one[T any](c conn, query string, args ...any) (row T, err error) {
	err = sqlx.GetContext(c.ctx, c.db, &row, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return row, err
}

// optional gives the zero T where there is no row.
func optional[T any](row T, err error) (T, error) {
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return row, err
}

func all[T any](c conn, query string, args ...any) (rows []T, err error) {
	err = sqlx.SelectContext(c.ctx, c.db, &rows, query, args...)
	return rows, err
}

// keyed returns the rows by a key of each.
func keyed[K comparable, T any](c conn, key func(T) K, query string, args ...any) (map[K]T, error) {
	rows, err := all[T](c, query, args...)
	byKey := make(map[K]T, len(rows))
	for _, row := range rows {
		byKey[key(row)] = row
	}
	return byKey, err
}
