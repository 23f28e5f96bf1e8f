package store

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const sqliteFile = "stride.db"

func connectSQLite(dir string) (*Store, error) {
	path, err := createPrivately(dir)
	if err != nil {
		return nil, fmt.Errorf("preparing the data folder: %w", err)
	}
	return openSQLite(path, "journal_mode(WAL)", "synchronous(FULL)")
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
	return newStore(db, 8, engine{name: path, dialect: goose.DialectSQLite3, spelling: strings.NewReplacer(), fault: sqliteFault}), nil
}

// createPrivately makes the database file readable by its owner alone. SQLite gives its journals the same mode.
func createPrivately(dir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, sqliteFile))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// A file that exists is left unopened: closing it would drop the locks that this process's SQLite holds on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if errors.Is(err, os.ErrExist) {
		return path, nil
	} else if err != nil {
		return "", err
	}
	return path, file.Close()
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
