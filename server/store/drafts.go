package store

import (
	"context"
	"errors"
	"time"
)

// Place names one editor or quiz of one user. Work follows its user from class to class.
type Place struct {
	User UserID
	Page string // such as "lessons/views-and-spaces"
	Part string // such as a cell's id
}

// Draft is the text of one editor.
type Draft struct {
	Part   string `json:"-"`
	Source string `json:"source"`
	// SetAside is the text that a reset or a restore replaced, kept so that it can be undone.
	SetAside string `json:"setAside"`
	// Version counts the saves. It is 0 before the first.
	Version int64 `json:"version"`
	Saved   Time  `json:"-"`
}

// Revision is an earlier text of a draft.
type Revision struct {
	Saved  Time
	Source string
}

// ErrConflict says that a draft was saved from elsewhere since the version that was edited.
var ErrConflict = errors.New("the draft has changed elsewhere")

// A text joins the history when it is replaced, if the history is stale or the edit takes much away.
const (
	revisionInterval = 2 * time.Minute
	largeDeletion    = 40
	MaxRevisions     = 50
)

const selectDrafts = `SELECT part, source, set_aside, version, saved FROM drafts WHERE user_id = $1 AND page = $2`

// SaveDraft stores draft, whose Version is the one that was edited, and returns what is now stored. If that
// version has been replaced by other text, draft goes into the history, and that text comes back with ErrConflict.
func (s *Store) SaveDraft(ctx context.Context, at Place, draft Draft) (stored Draft, err error) {
	conflict := false
	draft.Saved, draft.Source, draft.SetAside = now(), storable(draft.Source), storable(draft.SetAside)
	err = s.writeFor(ctx, []UserID{at.User}, func(c conn) error {
		if stored, err = optional(one[Draft](c, selectDrafts+` AND part = $3`, at.User, at.Page, at.Part)); err != nil {
			return err
		}
		if conflict = stored.Version != 0 && stored.Version != draft.Version && stored.Source != draft.Source; conflict {
			return addRevision(c, at, draft, true)
		}
		if stored.Version != 0 && stored.Source != draft.Source {
			drastic := stored.SetAside != draft.SetAside || deleted(stored.Source, draft.Source) >= largeDeletion
			if err := addRevision(c, at, stored, drastic || draft.Saved.Sub(stored.Saved.Time) > revisionInterval); err != nil {
				return err
			}
		}
		draft.Version = stored.Version + 1
		stored = draft
		return putDraft(c, at, draft)
	})
	if err == nil && conflict {
		err = ErrConflict
	}
	return stored, err
}

func putDraft(c conn, at Place, draft Draft) error {
	return c.exec(`
		INSERT INTO drafts (user_id, page, part, source, set_aside, version, saved) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (user_id, page, part) DO UPDATE
		SET source = excluded.source, set_aside = excluded.set_aside, version = excluded.version, saved = excluded.saved`,
		at.User, at.Page, at.Part, draft.Source, draft.SetAside, draft.Version, draft.Saved)
}

// deleted is the length of the stretch of before that an edit replaced.
func deleted(before, after string) int {
	for before != "" && after != "" && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for before != "" && after != "" && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return len(before)
}

const revisionsOfPlace = ` FROM revisions WHERE user_id = $1 AND page = $2 AND part = $3`

func addRevision(c conn, at Place, draft Draft, always bool) error {
	last, err := optional(one[Revision](c, `SELECT saved, source`+revisionsOfPlace+` ORDER BY id DESC LIMIT 1`, at.User, at.Page, at.Part))
	if err != nil || last.Source == draft.Source || !always && draft.Saved.Sub(last.Saved.Time) < revisionInterval {
		return err
	}
	return errors.Join(
		c.exec(`INSERT INTO revisions (user_id, page, part, saved, source) VALUES ($1, $2, $3, $4, $5)`,
			at.User, at.Page, at.Part, draft.Saved, draft.Source),
		c.exec(`DELETE`+revisionsOfPlace+` AND id <= (SELECT id`+revisionsOfPlace+` ORDER BY id DESC LIMIT 1 OFFSET $4)`,
			at.User, at.Page, at.Part, MaxRevisions))
}

// Revisions returns a draft's history, newest first.
func (s *Store) Revisions(ctx context.Context, at Place) ([]Revision, error) {
	return all[Revision](s.read(ctx), `SELECT saved, source`+revisionsOfPlace+` ORDER BY id DESC`, at.User, at.Page, at.Part)
}

// Drafts returns a user's drafts on a page, by part.
func (s *Store) Drafts(ctx context.Context, user UserID, page string) (map[string]Draft, error) {
	return keyed(s.read(ctx), func(d Draft) string { return d.Part }, selectDrafts, user, page)
}
