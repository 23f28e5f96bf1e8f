// Package store keeps accounts, classes and learners' work in one SQLite file.
//
// Each exported change is one transaction, and is on disk when its call returns. Outputs and activity
// are the exception: they can be had again by running the code, so they are written in the background
// and never make a cell wait for the disk. Queries keep to SQL that PostgreSQL reads too.
package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/jmoiron/sqlx"
	"github.com/jmoiron/sqlx/reflectx"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db     *sqlx.DB
	log    *slog.Logger
	siteID string
	later  background
	// writing queues writers here, where they wake at once; SQLite would have them sleep and try again.
	writing sync.Mutex
}

// Open opens the database in dir, creating or migrating it as needed.
// Failures of background writes go to log.
func Open(ctx context.Context, dir string, log *slog.Logger) (*Store, error) {
	path, err := createPrivately(dir)
	if err != nil {
		return nil, fmt.Errorf("preparing the data folder: %w", err)
	}
	options := url.Values{
		"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)"},
		"_txlock": {"immediate"},
	}
	name := url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}
	db, err := sqlx.Open("sqlite", name.String())
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	// Opening a connection reads the schema, so they are all kept.
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)

	db.Mapper = reflectx.NewMapperFunc("db", columnName)

	s := &Store{db: db, log: log}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), db.Close())
	}
	return s, nil
}

// createPrivately makes the database file readable by its owner alone. SQLite gives its journals the same mode.
func createPrivately(dir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, "stride.db"))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return "", err
	}
	return path, file.Close()
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db.DB, files)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	have, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if have > known {
		return fmt.Errorf("a newer Stride wrote it (schema %d; this one knows %d)", have, known)
	}
	return s.db.QueryRowContext(ctx, `SELECT id FROM site`).Scan(&s.siteID)
}

// SiteID is a short random name that tells this database from others.
func (s *Store) SiteID() string { return s.siteID }

// Close writes what is waiting and closes the database.
func (s *Store) Close() error {
	s.later.writers.Wait()
	return errors.Join(s.flush(), s.db.Close())
}
