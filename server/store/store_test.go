package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir, slog.New(slog.NewTextHandler(t.Output(), nil)))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func cell() Place { return Place{User: Owner, Page: "lessons/a", Part: "first"} }

func TestWorkSurvivesReopening(t *testing.T) {
	ctx, dir := t.Context(), filepath.Join(t.TempDir(), "odd name?#%20")
	const source = "x := \"'); DROP TABLE drafts; --\x00 é\"\r\n"
	s := open(t, dir)
	token, err := s.StartSession(ctx, Owner, time.Now().Add(time.Hour))
	check(t, err)
	_, err = s.SaveDraft(ctx, cell(), Draft{Source: source, SetAside: "before"})
	check(t, err)
	marked, err := s.Submit(ctx, Owner, "yax", "one")
	check(t, err)
	check(t, s.SaveMarks(ctx, marked.ID, []byte("10")))
	_, err = s.Submit(ctx, Owner, "yax", "two")
	check(t, err)
	s.SaveOutput(cell(), []byte("printed"))
	site := s.SiteID()
	check(t, s.Close())

	s = open(t, dir)
	if user, err := s.SessionUser(ctx, token); user != Owner || s.SiteID() != site {
		t.Errorf("user %d (%v) at site %q, want the owner at %q", user, err, s.SiteID(), site)
	}
	if drafts, err := s.Drafts(ctx, Owner, cell().Page); drafts["first"] != (Draft{source, "before", 1}) {
		t.Errorf("drafts: %+v, %v", drafts, err)
	}
	if outputs, err := s.Outputs(ctx, Owner, cell().Page); string(outputs["first"]) != "printed" {
		t.Errorf("outputs: %q, %v", outputs, err)
	}
	if all, err := s.Submissions(ctx, Owner, "yax"); len(all) != 2 || string(all[0].Marks) != "10" {
		t.Errorf("submissions: %+v, %v", all, err)
	}
	if unmarked, err := s.Unmarked(ctx); len(unmarked) != 1 || unmarked[0].Source != "two" {
		t.Errorf("unmarked: %+v, %v", unmarked, err)
	}
	info, err := os.Stat(filepath.Join(dir, "stride.db"))
	check(t, err)
	if info.Size() == 0 || info.Mode().Perm() != 0o600 {
		t.Errorf("the database has %d bytes and mode %v", info.Size(), info.Mode())
	}
}

func TestOneOfRivalSavesWins(t *testing.T) {
	s := open(t, t.TempDir())
	var wins atomic.Int32
	var tabs sync.WaitGroup
	for tab := range 8 {
		tabs.Go(func() {
			stored, err := s.SaveDraft(t.Context(), cell(), Draft{Source: fmt.Sprint("tab ", tab)})
			if err == nil {
				wins.Add(1)
			} else if !errors.Is(err, ErrConflict) || stored.Version != 1 {
				t.Errorf("got %+v, %v; want the winner's draft and a conflict", stored, err)
			}
		})
	}
	tabs.Wait()
	if wins.Load() != 1 {
		t.Errorf("%d saves won", wins.Load())
	}
}

func TestRepeatingASaveIsNoConflict(t *testing.T) {
	s := open(t, t.TempDir())
	for range 2 {
		_, err := s.SaveDraft(t.Context(), cell(), Draft{Source: "same"})
		check(t, err)
	}
}

func TestTheNewestOutputIsRead(t *testing.T) {
	s := open(t, t.TempDir())
	for i := range 50 {
		s.SaveOutput(cell(), fmt.Append(nil, i))
	}
	if outputs, err := s.Outputs(t.Context(), Owner, cell().Page); string(outputs["first"]) != "49" {
		t.Errorf("outputs: %q, %v", outputs, err)
	}
}

func TestSessionsEnd(t *testing.T) {
	ctx, s := t.Context(), open(t, t.TempDir())
	ended, err := s.StartSession(ctx, Owner, time.Now().Add(time.Hour))
	check(t, err)
	check(t, s.EndSession(ctx, ended))
	expired, err := s.StartSession(ctx, Owner, time.Now().Add(-time.Second))
	check(t, err)
	for _, token := range []string{ended, expired, ""} {
		if _, err := s.SessionUser(ctx, token); !errors.Is(err, ErrNoSession) {
			t.Errorf("token %q: %v", token, err)
		}
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	dir := t.TempDir()
	_, err := open(t, dir).db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	check(t, err)
	if _, err := Open(t.Context(), dir, slog.Default()); err == nil || !strings.Contains(err.Error(), "newer Stride") {
		t.Errorf("got %v", err)
	}
}
