package store

import (
	"bufio"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Restore fills a database that nobody has used from a backup: wholly, or not at all.
func Restore(ctx context.Context, at Location, r io.Reader) error {
	return withScratchFile(func(path string) error {
		if err := decompress(path, r); err != nil {
			return err
		}
		file, err := openScratch(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err := schemaVersion(file.read(ctx)); err != nil {
			return fmt.Errorf("the backup cannot be read: %w", err)
		} else if err := file.migrate(ctx, latest); err != nil {
			return fmt.Errorf("the backup cannot be read: %w", err)
		}
		target, err := connectAlone(ctx, at)
		if err != nil {
			return err
		}
		if err = target.fill(ctx, file.read(ctx).unhurried()); err != nil {
			err = fmt.Errorf("restoring into %s: %w", target, err)
		}
		return errors.Join(err, target.Close())
	})
}

func decompress(path string, r io.Reader) error {
	rest := bufio.NewReader(r)
	packed, err := gzip.NewReader(rest)
	if _, unread := errors.AsType[*fs.PathError](err); unread {
		return err
	} else if err != nil || packed.Comment != backupFormat {
		return errors.New("the file does not begin as a backup does: it is damaged, has been unpacked, is something else, or is from a newer Stride")
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	packed.Multistream(false) // or of several backups in one file, the oldest would be restored
	_, err = io.Copy(file, packed)
	if after, _ := rest.Peek(1); err == nil && len(after) > 0 {
		err = errors.New("something has been appended to it, such as a later backup")
	}
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && !ofDisk {
		err = fmt.Errorf("the backup is damaged or cut short, and nothing was restored: %w", err)
	}
	return errors.Join(err, file.Close())
}

var errInUse = errors.New("it holds data, or a server is using it; restore into a new folder or a new database")

func (s *Store) fill(ctx context.Context, from conn) error {
	list, err := tables(from)
	if err != nil {
		return err
	}
	// A database that is refused must not have been migrated on the way.
	if _, err := schemaVersion(s.read(ctx)); err == nil {
		if err := requireUnused(s.read(ctx), list); err != nil {
			return err
		}
	}
	if err := s.migrate(ctx, latest); err != nil {
		return err
	}
	return s.transact(ctx, sql.TxOptions{Isolation: s.isolation}, func(to conn) error {
		if err := to.lock(nil); err != nil {
			return err
		} else if err := requireUnused(to, list); err != nil {
			return err
		} else if err := replaceRows(to.unhurried(), from, list); err != nil {
			return err
		}
		return to.unhurried().exec(s.afterCopy)
	})
}

// requireUnused accepts only the rows that the schema itself inserts.
func requireUnused(c conn, list []table) error {
	seeded := map[string]int{"site": 1, "users": 1, "classes": 1, "members": 1}
	for _, t := range list {
		if rows, err := one[int](c, `SELECT count(*) FROM `+t.Name); err != nil {
			return err
		} else if rows > seeded[t.Name] {
			return errInUse
		}
	}
	first, err := one[User](c, `SELECT * FROM users`)
	if first.Login != "" || first.Claimed() {
		return errInUse
	}
	return err
}
