// Package store keeps accounts, classes and learners' work, in one SQLite file or in PostgreSQL.
//
// There is one schema and one set of queries; what differs between the two databases is an engine.
// Each exported change is one transaction, and is on disk when its call returns. Outputs and activity
// are the exception: they can be had again by running the code, so they are written in the background
// and never make a cell wait for the disk.
//
// A change may read, decide and then write, since it has no rival: on either database, and however many
// servers share it, write admits one change at a time. The frequent changes touch only one user's
// rows, and go through writeFor, with which PostgreSQL takes different users' changes side by side.
package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"github.com/jmoiron/sqlx/reflectx"
)

// Location says where a store is: in the PostgreSQL database at URL or, if that is empty, in the folder Dir.
type Location struct{ Dir, URL string }

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db *sqlx.DB
	engine
	log    *slog.Logger
	siteID string
	folder *flock.Flock
	later  background
	// writing queues writers here, where they wake at once and hold no connection.
	writing sync.Mutex
}

// Open opens a database, creating or migrating it as needed. Failures of background writes go to log.
func Open(ctx context.Context, at Location, log *slog.Logger) (*Store, error) {
	s, err := connectAlone(ctx, at)
	if err != nil {
		return nil, err
	}
	s.log = log
	if err = s.migrate(ctx, latest); err == nil {
		s.siteID, err = one[string](s.read(ctx), `SELECT id FROM site`)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", s, err), s.Close())
	}
	return s, nil
}

func connect(ctx context.Context, at Location) (*Store, error) {
	if at.URL != "" {
		return connectPostgres(ctx, at.URL)
	}
	return connectSQLite(at.Dir)
}

// connectAlone also locks a folder, whose database serves only one process.
func connectAlone(ctx context.Context, at Location) (*Store, error) {
	s, err := connect(ctx, at)
	if err != nil || s.Shared() {
		return s, err
	}
	if s.folder, err = lockFolder(at.Dir); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// newStore keeps all its connections, since a new one must read the schema or prepare its queries again.
func newStore(db *sqlx.DB, connections int, e engine) *Store {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	db.Mapper = reflectx.NewMapperFunc("db", columnName)
	return &Store{db: db, engine: e}
}

// String says where the data is, without any password.
func (s *Store) String() string { return s.name }

// Shared says that other servers may be using the database.
func (s *Store) Shared() bool { return s.lock != nil }

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := one[string](s.read(ctx), `SELECT id FROM site`)
	return err
}

// SiteID is a short random name that tells this database from others.
func (s *Store) SiteID() string { return s.siteID }

// Close writes what is waiting and closes the database.
func (s *Store) Close() error {
	s.later.writers.Wait()
	err := errors.Join(s.flush(), s.db.Close())
	if s.folder != nil {
		err = errors.Join(err, s.folder.Close())
	}
	return err
}
