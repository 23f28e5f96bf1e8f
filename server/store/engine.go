package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

// Faults of the database that pass, and after which the store works again without being reopened.
var (
	// ErrUnavailable says that the database did not answer. A change that fails so may have been made.
	ErrUnavailable = errors.New("the database cannot be reached")
	ErrFull        = errors.New("the database's disk is full")
)

// Passing says whether an error is one of those faults.
func Passing(err error) bool { return errors.Is(err, ErrUnavailable) || errors.Is(err, ErrFull) }

// engine is all that differs between SQLite and PostgreSQL.
type engine struct {
	name    string
	dialect goose.Dialect
	// spelling rewrites the schema, which is in SQLite's words.
	spelling  *strings.Replacer
	migrating []goose.ProviderOption

	// lock begins a change to the rows of some users or, given none, to any. It is nil where there is only ever one writer.
	lock      func(c conn, users []UserID) error
	isolation sql.IsolationLevel
	// fault returns ErrUnavailable, ErrFull or nil.
	fault func(error) error
	// scrub overwrites deleted rows. It is nil where that is up to the database's administrator.
	scrub func(conn) error

	// These are for copying tables. $1 is a table's name, and $2 the last id that it has handed out.
	lastID, setLastID, afterCopy string
	batchRows                    int
}

// explain adds to an error of the driver what kind of fault it is.
func (e engine) explain(err error) error {
	if err == nil || Passing(err) {
		return err
	}
	if fault := e.fault(err); fault != nil {
		return fmt.Errorf("%w: %w", fault, err)
	}
	return err
}
