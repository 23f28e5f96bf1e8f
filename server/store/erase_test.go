package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryTableSaysWhoseItsRowsAre(t *testing.T) {
	for _, table := range schemaTables(t) {
		at := slices.IndexFunc(holdings(), func(h holding) bool { return h.table == table.Name })
		if at < 0 {
			t.Fatalf("holdings must list %s", table.Name)
		}
		h := holdings()[at]
		if slices.Contains(table.columns, "user_id") && h.ofUser == "" || slices.Contains(table.columns, "class_id") && h.ofClass == "" {
			t.Errorf("holdings must say whose the rows of %s are", table.Name)
		}
		for _, column := range strings.Fields(h.secret + " " + h.sealed) {
			if column != "*" && !slices.Contains(table.columns, column) {
				t.Errorf("%s has no column %s to withhold", table.Name, column)
			}
		}
	}
}

func TestAnExportHasAllOfOneUserAndNoSecret(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		liveThrough(t, s, "neighbour")
		user := liveThrough(t, s, "subject")
		export := func(unsealed bool) map[string]string {
			byTable := map[string]string{}
			check(t, s.Export(t.Context(), user, unsealed, func(table string, row map[string]any) error {
				text, err := json.Marshal(row)
				byTable[table] += string(text)
				return err
			}))
			return byTable
		}
		whole, own := export(true), export(false)
		for _, h := range holdings() {
			equal(t, h.table+" is exported", whole[h.table] != "", h.ofUser != "" && h.secret != "*")
		}
		for text, want := range map[string][2]bool{
			"Dear subject": {true, true}, `"private":true`: {true, true}, `"transcript":{"text":"subject"}`: {true, true},
			"33.3": {true, false}, "about subject": {true, false}, "seed": {true, false},
			"neighbour": {}, "hash": {},
		} {
			equal(t, text, [2]bool{strings.Contains(fmt.Sprint(whole), text), strings.Contains(fmt.Sprint(own), text)}, want)
		}
	})
}

func TestDeletionTakesOneUserAndLeavesTheRest(t *testing.T) {
	list := schemaTables(t)
	onEach(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		user := liveThrough(t, s, "leaver")
		other := liveThrough(t, s, "stayer")
		theirs, err := s.Ask(ctx, Question{ClassID: 1, UserID: user, Title: "leaver", Body: "leaver", Code: "leaver", Transcript: []byte("leaver")})
		check(t, errors.Join(err, s.Reply(ctx, Reader{1, other, false}, theirs, "An answer"), s.Reply(ctx, Reader{1, user, false}, theirs, "leaver"),
			s.Review(ctx, Author{1, user}, Grade{Page: "other", UserID: other, Comment: "As an assistant"}, "")))
		before := contents(t, s, list)

		check(t, s.DeleteUser(ctx, FirstAdministrator, user))
		s.SaveOutput(Place{user, "e", "late"}, []byte("leaver")) // as from a run that was going on
		s.SaveOutput(Place{other, "e", "late"}, []byte("in the same batch"))
		s.flushOrLog()
		for table, rows := range contents(t, s, list) {
			equal(t, table+" names them", strings.Contains(rows, "leaver"), false)
			equal(t, table+" names the other", strings.Count(rows, "stayer"), strings.Count(before[table], "stayer"))
		}
		equal(t, "late outputs", count(t, s, "outputs WHERE part = 'late'"), 1)
		equal(t, "lines that they logged", count(t, s, "changes WHERE page = 'other'"), 1)
		q, replies, err := s.Thread(ctx, Reader{1, other, false}, theirs)
		if err != nil || q.Asker != "Deleted account" || len(replies) != 2 || replies[0].Body != "An answer" || replies[1].Author != q.Asker {
			t.Errorf("got %+v, %+v, %v", q, replies, err)
		}
		if at.Dir != "" {
			files, _ := filepath.Glob(filepath.Join(at.Dir, "*"))
			var onDisk []byte
			for _, file := range files {
				content, err := os.ReadFile(file)
				check(t, err)
				onDisk = append(onDisk, content...)
			}
			equal(t, "on disk", [2]bool{bytes.Contains(onDisk, []byte("leaver")), bytes.Contains(onDisk, []byte("stayer"))}, [2]bool{false, true})
		}
	})
}

func TestDeletingAClassLeavesOtherClassesAndOpensNoDoor(t *testing.T) {
	list := schemaTables(t)
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, user := t.Context(), liveThrough(t, s, "student")
		_, err := s.Join(ctx, 1, 0, "guest")
		check(t, err)
		teacher, err := s.AddUser(ctx, "teacher", "T", Teacher)
		check(t, err)
		second, err := s.AddClass(ctx, Class{Name: "Second"}, User{ID: teacher})
		check(t, errors.Join(err, s.Enrol(ctx, Author{second, teacher}, []Member{{Login: "student", Role: Student}}, nil)))
		before := contents(t, s, list)
		if _, refused := errors.AsType[Refusal](s.DeleteUser(ctx, FirstAdministrator, teacher)); !refused || !maps.Equal(before, contents(t, s, list)) {
			t.Error("a class lost its only instructor")
		}

		check(t, s.DeleteClass(ctx, 1))
		for rows, want := range map[string]int{"classes": 1, "members": 2, "users": 3, "submissions": 0, "replies": 0, "notebooks": 1, "sessions": 0} {
			equal(t, rows, count(t, s, rows), want)
		}
		// The first class's instructor could have claimed this account.
		if account, err := s.User(ctx, user); err != nil || account.Claimed() {
			t.Errorf("got %+v, %v", account, err)
		}
	})
}
