package store

import (
	"context"
	"database/sql"
	"errors"
)

// Draft is the text of one editor.
type Draft struct {
	Source string `json:"source"`
	// SetAside is the text that a reset or a restore replaced, kept so that it can be undone.
	SetAside string `json:"setAside"`
	// Version counts the saves. It is 0 before the first.
	Version int64 `json:"version"`
}

// ErrConflict says that a draft was saved from elsewhere since the version that was edited.
var ErrConflict = errors.New("the draft has changed elsewhere")

// SaveDraft stores draft, whose Version is the one that was edited, and returns what is now stored.
// If that version has been replaced by other text, it stores nothing and returns that text with ErrConflict.
func (s *Store) SaveDraft(ctx context.Context, at Place, draft Draft) (Draft, error) {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return Draft{}, err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit

	var stored Draft
	err = tx.QueryRowContext(ctx, `SELECT source, set_aside, version FROM drafts WHERE user_id = $1 AND page = $2 AND part = $3`,
		at.User, at.Page, at.Part).Scan(&stored.Source, &stored.SetAside, &stored.Version)
	switch {
	case errors.Is(err, sql.ErrNoRows):
	case err != nil:
		return Draft{}, err
	case stored.Version != draft.Version && stored.Source != draft.Source:
		return stored, ErrConflict
	}

	draft.Version = stored.Version + 1
	_, err = tx.ExecContext(ctx, `
		INSERT INTO drafts (user_id, page, part, source, set_aside, version) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (user_id, page, part) DO UPDATE
		SET source = excluded.source, set_aside = excluded.set_aside, version = excluded.version`,
		at.User, at.Page, at.Part, draft.Source, draft.SetAside, draft.Version)
	if err != nil {
		return Draft{}, err
	}
	return draft, tx.Commit()
}

// Drafts returns a user's drafts on a page, by part.
func (s *Store) Drafts(ctx context.Context, user UserID, page string) (map[string]Draft, error) {
	drafts := map[string]Draft{}
	err := s.collect(ctx, func(row *sql.Rows) error {
		var part string
		var draft Draft
		err := row.Scan(&part, &draft.Source, &draft.SetAside, &draft.Version)
		drafts[part] = draft
		return err
	}, `SELECT part, source, set_aside, version FROM drafts WHERE user_id = $1 AND page = $2`, user, page)
	return drafts, err
}
