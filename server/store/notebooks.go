package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strconv"
)

// The limits on one user's own notebooks.
const (
	MaxNotebooks     = 200
	MaxNotebookCells = 300
)

// Notebook is a user's own. It holds only the order of its cells: their text is in drafts.
type Notebook struct {
	ID      int64
	UserID  UserID
	Title   string
	Cells   NotebookCells
	Created Time
	Binned  bool
}

// Page keys the notebook's drafts.
func (n Notebook) Page() string { return "notebooks/" + strconv.FormatInt(n.ID, 10) }

// NotebookCell keeps its Number for life, wherever it is moved. A removed one stays listed, so that it can come back.
type NotebookCell struct {
	Number  int  `json:"number"`
	Prose   bool `json:"prose,omitempty"`
	Removed bool `json:"removed,omitempty"`
}

// Part keys the cell's draft.
func (c NotebookCell) Part() string { return strconv.Itoa(c.Number) }

// NotebookCells are stored as JSON.
type NotebookCells []NotebookCell

// Value implements driver.Valuer.
func (cells NotebookCells) Value() (driver.Value, error) {
	text, err := json.Marshal(cells)
	return string(text), err
}

// Scan implements sql.Scanner.
func (cells *NotebookCells) Scan(value any) error {
	return json.Unmarshal(fmt.Appendf(nil, "%s", value), cells)
}

func (cells NotebookCells) checkCount() error {
	shown := 0
	for _, cell := range cells {
		if !cell.Removed {
			shown++
		}
	}
	if shown > MaxNotebookCells || len(cells) > 10*MaxNotebookCells {
		return Refusal(fmt.Sprintf("A notebook holds up to %d cells. Go on in another one.", MaxNotebookCells))
	}
	return nil
}

// AddNotebook makes a notebook whose cells have the given texts.
func (s *Store) AddNotebook(ctx context.Context, n Notebook, texts []string) (Notebook, error) {
	if err := n.Cells.checkCount(); err != nil {
		return n, err
	}
	err := s.writeFor(ctx, []UserID{n.UserID}, func(c conn) error {
		count, err := one[int](c, `SELECT count(*) FROM notebooks WHERE user_id = $1 AND NOT binned`, n.UserID)
		if err != nil {
			return err
		} else if count >= MaxNotebooks {
			return Refusal(fmt.Sprintf("You have %d notebooks, which is the limit. Put one in the bin first.", count))
		}
		n.ID, err = one[int64](c, `INSERT INTO notebooks (user_id, title, cells, created) VALUES ($1, $2, $3, $4) RETURNING id`,
			n.UserID, n.Title, n.Cells, now())
		for i := 0; i < len(texts) && err == nil; i++ {
			err = putDraft(c, Place{n.UserID, n.Page(), n.Cells[i].Part()}, Draft{Source: texts[i], Version: 1, Saved: now()})
		}
		return err
	})
	return n, err
}

// Notebook returns one of a user's notebooks.
func (s *Store) Notebook(ctx context.Context, user UserID, id int64) (Notebook, error) {
	return notebook(s.read(ctx), user, id)
}

func notebook(c conn, user UserID, id int64) (Notebook, error) {
	return one[Notebook](c, `SELECT * FROM notebooks WHERE user_id = $1 AND id = $2`, user, id)
}

// Notebooks lists a user's notebooks, newest first.
func (s *Store) Notebooks(ctx context.Context, user UserID) ([]Notebook, error) {
	return all[Notebook](s.read(ctx), `SELECT * FROM notebooks WHERE user_id = $1 ORDER BY id DESC`, user)
}

// ChangeNotebook edits a notebook as it is now, so that changes from two tabs both take effect.
func (s *Store) ChangeNotebook(ctx context.Context, user UserID, id int64, edit func(*Notebook) error) error {
	return s.writeFor(ctx, []UserID{user}, func(c conn) error {
		n, err := notebook(c, user, id)
		if err != nil {
			return err
		}
		if err := edit(&n); err != nil {
			return err
		}
		if err := n.Cells.checkCount(); err != nil {
			return err
		}
		return c.exec(`UPDATE notebooks SET title = $1, cells = $2, binned = $3 WHERE id = $4`, n.Title, n.Cells, n.Binned, id)
	})
}
