package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"stride/server/terms"
)

// schemaTables is the list that the schema itself gives.
func schemaTables(t *testing.T) []table {
	list, err := tables(open(t, Location{Dir: t.TempDir()}).read(t.Context()))
	check(t, err)
	return list
}

// liveThrough enrols a student, who leaves a row in every table that can have one of theirs, with their name in each text.
func liveThrough(t *testing.T, s *Store, name string) UserID {
	ctx, user := t.Context(), student(t, s, name)
	at, reader := Place{user, "e", "cell"}, Reader{Class: 1, User: user}
	tokens, err := s.Invite(ctx, User{}, 1, user)
	check(t, errors.Join(err, s.Accept(ctx, tokens[0], "hash of "+name)))
	_, err = s.StartSession(ctx, user, time.Now().Add(time.Hour))
	check(t, err)
	for version := range 6 { // which moves rows about within the file
		_, err = s.SaveDraft(ctx, at, Draft{Source: strings.Repeat(fmt.Sprintf("%d é😀 '%s'\r\n", version, name), 3+version*137%400), Version: int64(version)})
		check(t, err)
	}
	s.SaveOutput(at, fmt.Appendf(nil, `{"text": %q}`, name))
	s.SaveOutput(Place{user, "e", "empty"}, []byte{})
	s.NoteActivity(1, at, []Finding{{Kind: "race", Message: name}})
	_, err = s.AddNotebook(ctx, Notebook{UserID: user, Title: name, Cells: NotebookCells{{Number: 1}}}, []string{name})
	check(t, errors.Join(err, s.AnswerQuiz(ctx, at, []string{name}), s.TakeHold(ctx, user, "e", "server"),
		s.TakeTurn(ctx, Allowance{"guesses", 1, time.Hour}, name),
		s.ChangeTerms(ctx, staff, "e", func(t *terms.Terms) error { t.CountsLast = true; return nil }),
		s.Extend(ctx, staff, Extension{Page: "e", UserID: user, ExtraAttempts: 1}),
		s.Submit(ctx, Submission{ClassID: 1, Page: "e", UserID: user, Received: now(), Source: name}, true)))
	job, err := s.Claim(ctx, time.Hour, nil, func(*Job) {})
	check(t, errors.Join(err, s.Finish(ctx, job, Marks{Score: new(100.0 / 3), Report: []byte("\x00\xff" + name)}),
		s.Review(ctx, staff, Grade{Page: "e", UserID: user, Override: new(0.0), Comment: "for " + name}, "about "+name)))
	_, err = s.StartRegrade(ctx, 1, "e", user)
	check(t, err)
	question, err := s.Ask(ctx, Question{ClassID: 1, UserID: user, Private: true, Title: name, Code: name, Transcript: []byte(name)})
	check(t, errors.Join(err, s.Reply(ctx, reader, question, name), s.Reply(ctx, Reader{1, FirstAdministrator, true}, question, "Dear "+name)))
	_, err = s.SaveEntry(ctx, Entry{ClassID: 1, Title: "An entry"})
	check(t, errors.Join(err, s.flush()))
	return user
}

// contents gives each table's rows as text.
func contents(t *testing.T, s *Store, list []table) map[string]string {
	byTable := map[string]string{}
	for _, table := range list {
		var rows []string
		check(t, s.read(t.Context()).eachRow(func(_ []string, values []any) error {
			for i, value := range values {
				if blob, ok := value.([]byte); ok {
					values[i] = "blob " + string(blob)
				}
			}
			rows = append(rows, fmt.Sprintf("%#v", values))
			return nil
		}, `SELECT * FROM `+table.Name))
		slices.Sort(rows)
		byTable[table.Name] = strings.Join(rows, "\n")
	}
	return byTable
}

func backUp(t *testing.T, at Location) []byte {
	var file bytes.Buffer
	check(t, Backup(t.Context(), at, &file))
	return file.Bytes()
}

func TestARestoredBackupEqualsTheOriginal(t *testing.T) {
	list, at := schemaTables(t), Location{Dir: t.TempDir()}
	s := open(t, at)
	liveThrough(t, s, "kept")
	last := student(t, s, "deleted")
	check(t, s.read(t.Context()).exec(`DELETE FROM members WHERE user_id = $1; DELETE FROM users WHERE id = $1`, last))
	for hop, postgres := range []bool{false, true, true, false} {
		want, next := contents(t, s, list), Location{Dir: filepath.Join(t.TempDir(), "new")}
		if postgres {
			next = Location{URL: cluster.NewDatabase(t)}
		}
		check(t, Restore(t.Context(), next, bytes.NewReader(backUp(t, at))))
		at, s = next, open(t, next)
		for table, rows := range contents(t, s, list) {
			if rows == "" {
				t.Errorf("liveThrough must fill the table %s", table)
			}
			equal(t, fmt.Sprint(table, " after hop ", hop), rows, want[table])
		}
		// Every table takes new rows, and no id comes twice.
		equal(t, "the next user", liveThrough(t, s, fmt.Sprint("hop", hop)), last+1)
		last++
	}
}

func TestABackupIsOfOneMoment(t *testing.T) {
	onEach(t, func(t *testing.T, at Location) {
		s := open(t, at)
		ctx, stop := context.WithCancel(t.Context())
		var writer sync.WaitGroup
		defer writer.Wait()
		defer stop()
		writer.Go(func() { // each change writes to the first table and to one of the last
			for i := 0; ctx.Err() == nil && i < 20_000; i++ {
				if err := s.Enrol(t.Context(), staff, []Member{{Login: fmt.Sprint(i), Role: Assistant}}, nil); err != nil {
					t.Error(err)
				}
			}
		})
		for range 3 {
			next := Location{Dir: t.TempDir()}
			check(t, Restore(ctx, next, bytes.NewReader(backUp(t, at))))
			restored := open(t, next)
			equal(t, "lines of the log", count(t, restored, "changes"), count(t, restored, "users")-1)
		}
	})
}

func TestRestoreOverwritesNothing(t *testing.T) {
	list, origin := schemaTables(t), Location{Dir: t.TempDir()}
	student(t, open(t, origin), "a")
	file := backUp(t, origin)
	onEach(t, func(t *testing.T, at Location) {
		s := open(t, at)
		_, err := s.SaveDraft(t.Context(), place, Draft{Source: "work"})
		before := contents(t, s, list)
		check(t, errors.Join(err, s.Close()))
		if err := Restore(t.Context(), at, bytes.NewReader(file)); !errors.Is(err, errInUse) || !maps.Equal(before, contents(t, open(t, at), list)) {
			t.Errorf("got %v", err)
		}
	})
}

func TestABackupThatWasAppendedToOrUnpackedIsRefused(t *testing.T) {
	origin := Location{Dir: t.TempDir()}
	s := open(t, origin)
	older := backUp(t, origin)
	student(t, s, "a")
	unpacked, err := os.ReadFile(filepath.Join(origin.Dir, sqliteFile))
	check(t, err)
	for cause, file := range map[string][]byte{"appended": slices.Concat(older, backUp(t, origin)), "unpacked": unpacked} {
		if err := Restore(t.Context(), Location{Dir: t.TempDir()}, bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func TestADamagedBackupIsRefusedWhole(t *testing.T) {
	origin, target := Location{Dir: t.TempDir()}, Location{Dir: filepath.Join(t.TempDir(), "new")}
	student(t, open(t, origin), "a")
	file := backUp(t, origin)
	damaged := [][]byte{append(slices.Clone(file), "more than was written"...), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))}
	for _, at := range []int{0, 30, len(file) / 3, len(file) / 2, len(file) - 8, len(file) - 1} {
		flipped := slices.Clone(file)
		flipped[at] ^= 0x55
		damaged = append(damaged, file[:at], flipped)
	}
	for i, file := range damaged {
		if err := Restore(t.Context(), target, bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("file %d: %v", i, err)
		}
	}
	if _, err := os.Stat(target.Dir); err == nil {
		t.Error("the folder was made")
	}
}
