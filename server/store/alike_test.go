package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"stride/internal/postgres"
	"stride/server/terms"
)

func TestAnyTextIsKeptAlike(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		at := Place{FirstAdministrator, "p", "\x00\xff"}
		for range 2 { // the second is a retry, and no conflict
			_, err := s.SaveDraft(ctx, at, Draft{Source: "a\x00b\xc3 é\r\n'\\"})
			check(t, err)
		}
		drafts, err := s.Drafts(ctx, at.User, at.Page)
		check(t, err)
		equal(t, "source", drafts["\uFFFD\uFFFD"].Source, "a\uFFFDb\uFFFD é\r\n'\\")
		if _, err := s.Workshop(ctx, "\x00\xff"); !errors.Is(err, ErrNotFound) {
			t.Error(err)
		}

		var long strings.Builder // more than fits in an index, even compressed
		for range 700 {
			long.WriteString(rand.Text())
		}
		check(t, s.Review(ctx, staff, Grade{Page: "e", UserID: student(t, s, "a"), Comment: long.String()}, ""))
	})
}

func TestNamesAreSortedAndFoundAlike(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		for _, name := range []string{"Zoe", "de la Rue", "Émile", "Dean", "adam", "50%"} {
			student(t, s, name)
		}
		members, err := s.Members(t.Context(), 1)
		check(t, err)
		var names []string
		for _, m := range members {
			names = append(names, m.Name)
		}
		equal(t, "order", strings.Join(names, ", "), "50%, adam, Administrator, de la Rue, Dean, Émile, Zoe")
		for typed, want := range map[string]string{"ÉMI": "Émile", "%": "50%", "zOE": "Zoe"} {
			if found, err := s.Users(t.Context(), typed); len(found) != 1 || found[0].Name != want {
				t.Errorf("%s finds %v, %v", typed, found, err)
			}
		}
	})
}

func TestIntegersHave64Bits(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		const large = math.MaxInt64
		ctx := t.Context()
		check(t, s.ChangeTerms(ctx, staff, "e", func(t *terms.Terms) error { t.Attempts = math.MaxInt; return nil }))
		changes, err := s.Changes(ctx, 1, 0, large, math.MaxInt)
		check(t, err)
		equal(t, "changes", len(changes), 1)
		_, err = s.Changes(ctx, large, large, 0, 1)
		check(t, errors.Join(err, s.Retry(ctx, large), s.Admit(ctx, large, large)))
		_, err = s.StartRegrade(ctx, 1, "e", large)
		if _, refused := errors.AsType[Refusal](err); !refused {
			t.Error(err)
		}
	})
}

func TestAcknowledgedWritesOutliveACrashOfPostgres(t *testing.T) {
	// With these defaults, a commit would return seconds before it is written.
	own := postgres.Start(t, "synchronous_commit=off", "wal_writer_delay=10s")
	s, ctx := open(t, Location{URL: own.NewDatabase(t)}), t.Context()
	acknowledged := 0
	save := func() error {
		_, err := s.SaveDraft(ctx, Place{FirstAdministrator, "p", fmt.Sprint(acknowledged)}, Draft{Source: "text"})
		if err == nil {
			acknowledged++
		}
		return err
	}
	for range 2 {
		check(t, save())
		var killer sync.WaitGroup
		killer.Go(func() { time.Sleep(50 * time.Millisecond); own.Kill() })
		err := save()
		for err == nil {
			err = save()
		}
		killer.Wait()
		_, reading := s.User(ctx, FirstAdministrator)
		for _, err := range []error{err, reading, save()} {
			if !errors.Is(err, ErrUnavailable) {
				t.Errorf("got %v", err)
			}
		}
		own.Restart(t)
		if kept := count(t, s, "drafts"); kept < acknowledged {
			t.Fatalf("%d drafts are left of %d", kept, acknowledged)
		}
	}
}

func TestErrorsDoNotShowThePassword(t *testing.T) {
	for _, address := range []string{"postgres://u:hush@/d?host=" + t.TempDir(), "postgres://u:hush%zz/#@[/d", "password = hush port=x"} {
		if _, err := Open(t.Context(), Location{URL: address}, slog.Default()); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v", err)
		}
	}
}
