package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"math"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// latest stands for the newest schema.
const latest = math.MaxInt64

func (s *Store) migrator() (*goose.Provider, error) {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	var steps []*goose.Migration
	for _, file := range files {
		version, err := goose.NumericComponent(file)
		if err != nil {
			return nil, err
		}
		text, err := migrations.ReadFile(file)
		if err != nil {
			return nil, err
		}
		steps = append(steps, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			site := strings.ToLower(rand.Text()[:8])
			_, err := tx.ExecContext(ctx, strings.ReplaceAll(s.spelling.Replace(string(text)), "$SITE", site))
			return err
		}}, nil))
	}
	return goose.NewProvider(s.dialect, s.db.DB, nil, append(s.migrating, goose.WithGoMigrations(steps...))...)
}

// migrate brings the schema up to a version. Of servers that start together, one does so while the others wait.
func (s *Store) migrate(ctx context.Context, version int64) error {
	provider, err := s.migrator()
	if err != nil {
		return err
	}
	if _, err := provider.UpTo(ctx, version); err != nil {
		return s.explain(err)
	}
	have, known, err := provider.GetVersions(ctx)
	if err == nil && have > known {
		err = tooNew(have, known)
	}
	return err
}

func tooNew(have, known int64) error {
	return fmt.Errorf("a newer Stride wrote it (schema %d; this one knows %d)", have, known)
}

// schemaVersion fails for a database that Stride has not set up, and leaves it as it is.
func schemaVersion(c conn) (int64, error) {
	version, err := one[int64](c, `SELECT max(version_id) FROM goose_db_version WHERE EXISTS (SELECT 1 FROM site)`)
	if err != nil {
		return 0, fmt.Errorf("no data of Stride's was found: %w", err)
	}
	return version, nil
}
