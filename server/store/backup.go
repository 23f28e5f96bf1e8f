package store

import (
	"compress/gzip"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A backup of either database is an SQLite database in gzip, whose checksum finds a damaged or cut file.
// It records its schema's version, so a later release migrates it as it would any other database.

// backupFormat is the comment in the gzip header.
const backupFormat = "Stride backup, format 1"

// Backup writes a database as it is at one moment, while servers go on using it. It never migrates the database.
func Backup(ctx context.Context, at Location, w io.Writer) error {
	if _, err := os.Stat(filepath.Join(at.Dir, sqliteFile)); at.URL == "" && err != nil {
		return fmt.Errorf("there is nothing to back up: %w", err)
	}
	source, err := connect(ctx, at)
	if err != nil {
		return err
	}
	defer source.Close()
	return withScratchFile(func(path string) error {
		if err := source.snapshot(ctx, path); err != nil {
			return fmt.Errorf("copying %s to %s: %w", source, path, err)
		}
		return compress(w, path)
	})
}

func withScratchFile(use func(path string) error) error {
	dir, err := os.MkdirTemp("", "stride-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path, err := filepath.Abs(filepath.Join(dir, sqliteFile))
	if err != nil {
		return err
	}
	return use(path)
}

// openScratch is for a file that is thrown away after any failure.
func openScratch(path string) (*Store, error) {
	return openSQLite(path, "journal_mode(MEMORY)", "synchronous(OFF)")
}

// unhurried lifts the bound on a statement's time, for one that goes through a whole table.
func (c conn) unhurried() conn {
	c.patience = 0
	return c
}

func (s *Store) snapshot(ctx context.Context, path string) error {
	file, err := openScratch(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.transact(ctx, sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, func(from conn) error {
		version, err := schemaVersion(from)
		if err != nil {
			return err
		} else if err := file.migrate(ctx, version); err != nil {
			return err
		}
		return file.transact(ctx, sql.TxOptions{}, func(to conn) error {
			if known, err := schemaVersion(to); err != nil {
				return err
			} else if known < version {
				return tooNew(version, known)
			}
			list, err := tables(to)
			if err != nil {
				return err
			}
			return replaceRows(to.unhurried(), from.unhurried(), list)
		})
	})
}

func compress(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is a valid one
	packed.Name, packed.Comment = sqliteFile, backupFormat
	if _, err := io.Copy(packed, file); err != nil {
		return err
	}
	return packed.Close()
}
