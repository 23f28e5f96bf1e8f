package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"slices"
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

// patience bounds a query or a change, so that a database which hangs gives an error.
const patience = time.Minute

// conn is the database or a transaction, with the context of the call.
type conn struct {
	ctx      context.Context
	db       sqlx.ExtContext
	engine   *engine
	patience time.Duration // 0 for no bound
}

func (s *Store) read(ctx context.Context) conn { return conn{ctx, s.db, &s.engine, patience} }

// write runs change in a transaction, while no other change runs on any server.
func (s *Store) write(ctx context.Context, change func(conn) error) error {
	return s.writeFor(ctx, nil, change)
}

// writeFor runs change in a transaction, while no other runs that is for one of these users or for everybody.
// The change must write only their rows, and must not decide anything by rows that others write through writeFor.
func (s *Store) writeFor(ctx context.Context, users []UserID, change func(conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if !s.Shared() || len(users) == 0 {
		s.writing.Lock()
		defer s.writing.Unlock()
	}
	return s.transact(ctx, sql.TxOptions{Isolation: s.isolation}, func(c conn) error {
		if err := c.lock(users); err != nil {
			return err
		}
		return change(c)
	})
}

func (c conn) lock(users []UserID) error {
	if c.engine.lock == nil {
		return nil
	}
	return c.engine.lock(c, users)
}

func (s *Store) transact(ctx context.Context, options sql.TxOptions, use func(conn) error) error {
	tx, err := s.db.BeginTxx(ctx, &options)
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := use(conn{ctx, tx, &s.engine, patience}); err != nil {
		return err
	}
	return s.explain(tx.Commit())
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

// storable replaces what PostgreSQL refuses in text, and what SQLite's functions would take for its end.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// call is the way of every statement to the driver.
func (c conn) call(args []any, statement func(ctx context.Context, args []any) error) error {
	args = slices.Clone(args)
	for i, arg := range args {
		if value := reflect.ValueOf(arg); value.Kind() == reflect.String {
			args[i] = storable(value.String())
		}
	}
	ctx := c.ctx
	if c.patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.patience)
		defer cancel()
	}
	return c.engine.explain(statement(ctx, args))
}

func (c conn) exec(query string, args ...any) error {
	return c.call(args, func(ctx context.Context, args []any) error {
		_, err := c.db.ExecContext(ctx, query, args...)
		return err
	})
}

// mustChange returns ErrNotFound if the statement touches no row.
func (c conn) mustChange(query string, args ...any) error {
	return c.call(args, func(ctx context.Context, args []any) error {
		result, err := c.db.ExecContext(ctx, query, args...)
		if err != nil {
			return err
		}
		changed, err := result.RowsAffected()
		if err == nil && changed == 0 {
			return ErrNotFound
		}
		return err
	})
}

// each calls read at every row, and holds only that one in memory.
func (c conn) each(read func(*sqlx.Rows) error, query string, args ...any) error {
	return c.call(args, func(ctx context.Context, args []any) error {
		rows, err := c.db.QueryxContext(ctx, query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := read(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func one[T any](c conn, query string, args ...any) (row T, err error) {
	err = c.call(args, func(ctx context.Context, args []any) error { return sqlx.GetContext(ctx, c.db, &row, query, args...) })
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return row, err
}

// optional gives the zero T where there is no row.
func optional[T any](row T, err error) (T, error) {
	if errors.Is(err, ErrNotFound) {
		return *new(T), nil // sqlx has pointed the row's nil fields at zeros
	}
	return row, err
}

func all[T any](c conn, query string, args ...any) (rows []T, err error) {
	err = c.call(args, func(ctx context.Context, args []any) error {
		return sqlx.SelectContext(ctx, c.db, &rows, query, args...)
	})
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
