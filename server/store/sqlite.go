package store

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const sqliteFile = "stride.db"

func connectSQLite(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the data folder: %w", err)
	}
	if kind := networkFileSystem(dir); kind != "" {
		return nil, fmt.Errorf("%s is on a network file system (%s), where SQLite can corrupt its file: it relies on locks and shared memory "+
			"that only a local disk provides. Give --data a local folder, or use PostgreSQL", dir, kind)
	}
	path := filepath.Join(dir, sqliteFile)
	if err := createPrivately(path); err != nil {
		return nil, fmt.Errorf("preparing the data folder: %w", err)
	}
	// Only fullfsync reaches the disk on macOS. The log grows during a backup, and would otherwise keep that size.
	return openSQLite(path, "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)", "journal_size_limit(67108864)")
}

// lockFolder keeps out other servers, until the lock is closed or its process ends.
func lockFolder(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, "stride.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another Stride is using %s. Stop it, or give --data another folder; servers can share only a PostgreSQL database", dir)
	}
	return lock, err
}

func openSQLite(path string, pragmas ...string) (*Store, error) {
	options := url.Values{
		"_pragma": append(pragmas, "busy_timeout(10000)", "foreign_keys(ON)"),
		"_txlock": {"immediate"},
	}
	// On Windows too, a file's URL has a slash before the drive and between folders.
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sqlx.Open("sqlite", name.String())
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	return newStore(db, 8, engine{
		name: path, dialect: goose.DialectSQLite3, spelling: strings.NewReplacer(), fault: sqliteFault, scrub: scrubSQLite,
		lastID:    `SELECT COALESCE(max(seq), 0) FROM sqlite_sequence WHERE name = $1`,
		setLastID: `DELETE FROM sqlite_sequence WHERE name = $1; INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)`,
		afterCopy: `SELECT 1`,
		batchRows: 16, // the driver's time to bind grows with the square of the parameters
	}), nil
}

// createPrivately makes the database file readable by its owner alone. SQLite gives its journals the same mode.
func createPrivately(path string) error {
	// A file that exists is left unopened: closing it would drop the locks that this process's SQLite holds on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// scrubSQLite writes the file afresh, since old versions of rows linger in free space, and then empties the log.
func scrubSQLite(c conn) error {
	if err := c.exec(`VACUUM`); err != nil {
		return err
	}
	outcome, err := one[struct{ Busy, Log, Checkpointed int }](c, `PRAGMA wal_checkpoint(TRUNCATE)`)
	if outcome.Busy != 0 {
		return errors.New("another program is reading it")
	}
	return err
}

func sqliteFault(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return nil
	}
	switch code := failure.Code(); {
	case code == codes.SQLITE_FULL, code == codes.SQLITE_IOERR_SHMSIZE:
		return ErrFull
	case code&0xff == codes.SQLITE_BUSY, code&0xff == codes.SQLITE_IOERR:
		return ErrUnavailable
	}
	return nil
}
