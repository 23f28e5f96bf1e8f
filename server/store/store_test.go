package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stride/server/terms"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	s, err := Open(t.Context(), dir, slog.New(slog.NewTextHandler(t.Output(), nil)))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

var (
	place = Place{FirstAdministrator, "lessons/a", "cell"}
	staff = Author{Class: 1, User: FirstAdministrator}
)

func student(t *testing.T, s *Store, login string) UserID {
	check(t, s.Enrol(t.Context(), staff, []Member{{Login: login, Name: login, Role: Student}}, nil))
	user, err := s.UserByLogin(t.Context(), login)
	check(t, err)
	return user.ID
}

func TestTheFileIsPrivateAndANewerOneIsRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a ?#% folder")
	s := open(t, dir)
	if info, err := os.Stat(filepath.Join(dir, "stride.db")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
	check(t, s.read(t.Context()).exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)`))
	if _, err := Open(t.Context(), dir, slog.Default()); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}

func TestTokensRunOut(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	session, err := s.StartSession(ctx, FirstAdministrator, time.Now().Add(-time.Second))
	check(t, err)
	invitations, err := s.Invite(ctx, User{Role: Administrator}, 0, FirstAdministrator)
	check(t, err)
	check(t, s.read(ctx).exec(`UPDATE invitations SET expires = 1`))
	if _, err := s.SessionUser(ctx, session); !errors.Is(err, ErrNotFound) || !errors.Is(s.Accept(ctx, invitations[0], "x"), ErrNotFound) {
		t.Errorf("an expired token works: %v", err)
	}
}

func TestOfTabsThatSaveTogetherOneWinsAndNoneLosesItsText(t *testing.T) {
	s := open(t, t.TempDir())
	var wins atomic.Int32
	var tabs sync.WaitGroup
	for tab := range 8 {
		tabs.Go(func() {
			if _, err := s.SaveDraft(t.Context(), place, Draft{Source: fmt.Sprint("tab ", tab)}); err == nil {
				wins.Add(1)
			}
		})
	}
	tabs.Wait()
	if revisions, err := s.Revisions(t.Context(), place); wins.Load() != 1 || len(revisions) != 7 {
		t.Errorf("%d wins, and the history %v, %v", wins.Load(), revisions, err)
	}
}

func TestHistorySkipsTypingAndKeepsDeletions(t *testing.T) {
	s := open(t, t.TempDir())
	var draft Draft
	save := func(source string) []Revision {
		var err error
		draft.Source = source
		draft, err = s.SaveDraft(t.Context(), place, draft)
		check(t, err)
		revisions, err := s.Revisions(t.Context(), place)
		check(t, err)
		return revisions
	}
	long := strings.Repeat("work ", 20)
	for _, typed := range []string{"w", "wo", "wor", long} {
		save(typed)
	}
	if got := save(""); len(got) != 2 || got[0].Source != long {
		t.Errorf("got %v", got)
	}
	for i := range MaxRevisions + 5 {
		save(fmt.Sprint(i, long, i))
	}
	if got := save(""); len(got) != MaxRevisions {
		t.Errorf("%d texts are kept", len(got))
	}
}

func TestTheLastOutputIsReadAtOnce(t *testing.T) {
	s := open(t, t.TempDir())
	for i := range 100 {
		s.SaveOutput(place, fmt.Append(nil, i))
	}
	if outputs, err := s.Outputs(t.Context(), place.User, place.Page); string(outputs[place.Part].Transcript) != "99" {
		t.Errorf("got %v, %v", outputs, err)
	}
}

func submission(user UserID, page string) Submission {
	return Submission{ClassID: 1, Page: page, UserID: user, Received: now()}
}

func TestOneStudentCannotFillTheQueue(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	eager, other := student(t, s, "eager"), student(t, s, "other")
	for _, user := range append(slices.Repeat([]UserID{eager}, 10), other) {
		check(t, s.Submit(ctx, submission(user, "e"), true))
	}
	if attempts, err := s.Attempts(ctx, 1, "e", other); err != nil || attempts[0].Ahead != 1 {
		t.Errorf("got %+v, %v", attempts, err)
	}
	claim := func(want UserID) Job {
		job, err := s.Claim(ctx, time.Hour)
		if job.UserID != want {
			t.Errorf("got %+v, %v; want user %d", job, err, want)
		}
		return job
	}
	check(t, s.Finish(ctx, claim(eager), Marks{}))
	check(t, s.Finish(ctx, claim(other), Marks{}))
	claim(eager)
	claim(0)

	trial := submission(other, "e")
	trial.Trial = true
	for _, want := range []UserID{other, 0} {
		check(t, s.Submit(ctx, trial, true))
		claim(want)
	}
}

func TestALapsedLeaseIsTakenOverAndMarkedOnce(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	check(t, s.Submit(ctx, submission(student(t, s, "a"), "e"), true))
	lapsed, err := s.Claim(ctx, -time.Second)
	check(t, err)
	held, err := s.Claim(ctx, time.Hour)
	check(t, err)
	if _, err := s.Claim(ctx, time.Hour); !errors.Is(err, ErrNotFound) {
		t.Errorf("a held job was offered: %v", err)
	}
	marks := Marks{Score: new(7.0)}
	if a, b, c := s.Finish(ctx, lapsed, marks), s.Finish(ctx, held, marks), s.Finish(ctx, held, marks); a == nil || b != nil || c == nil {
		t.Errorf("finishing gave %v, %v, %v", a, b, c)
	}
}

func TestTheCapHoldsAgainstParallelSubmissions(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	user := student(t, s, "a")
	check(t, s.ChangeTerms(ctx, staff, "e", func(t *terms.Terms) error { t.Attempts = 3; return nil }))
	var tabs sync.WaitGroup
	for range 10 {
		tabs.Go(func() { _ = s.Submit(ctx, submission(user, "e"), true) })
	}
	tabs.Wait()
	if attempts, err := s.Attempts(ctx, 1, "e", user); len(attempts) != 3 {
		t.Errorf("%d attempts, %v", len(attempts), err)
	}
}

// The gradebook is stored, so that it reads quickly. After any history it must equal what the attempts come to.
func TestStoredGradesFollowEveryChange(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	s.db.SetMaxOpenConns(1)
	check(t, s.read(ctx).exec(`PRAGMA synchronous = OFF`))
	users, pages := []UserID{student(t, s, "a"), student(t, s, "b")}, 0
	rapid.Check(t, func(t *rapid.T) {
		pages++
		page := fmt.Sprint(pages)
		user := func() UserID { return rapid.SampledFrom(users).Draw(t, "user") }
		day := func() Time { return Time{time.UnixMilli(1e12).AddDate(0, 0, rapid.IntRange(0, 4).Draw(t, "day"))} }
		markAll := func() {
			for job, err := s.Claim(ctx, time.Hour); err == nil; job, err = s.Claim(ctx, time.Hour) {
				check(t, s.Finish(ctx, job, Marks{Score: new(float64(rapid.IntRange(0, 3).Draw(t, "score")))}))
			}
		}
		for range 8 {
			switch rapid.IntRange(0, 5).Draw(t, "step") {
			case 0, 1:
				check(t, s.Submit(ctx, Submission{ClassID: 1, Page: page, UserID: user(), Received: day(), Trial: rapid.Bool().Draw(t, "trial")}, true))
			case 2:
				markAll()
			case 3:
				check(t, s.Extend(ctx, staff, Extension{Page: page, UserID: user(), Due: day()}))
			case 4:
				check(t, s.ChangeTerms(ctx, staff, page, func(to *terms.Terms) error {
					*to = terms.Terms{Due: day().Time, LateDays: 1, LatePercent: 50, CountsLast: rapid.Bool().Draw(t, "last")}
					return nil
				}))
			case 5:
				if id, err := s.StartRegrade(ctx, 1, page, 0); err == nil {
					markAll()
					check(t, s.ApplyRegrade(ctx, staff, id, rapid.Bool().Draw(t, "never lower")))
				}
			}
		}
		for _, user := range users {
			compareGrade(t, s, page, user)
		}
		check(t, s.read(ctx).exec(`DELETE FROM submissions; DELETE FROM assignments; DELETE FROM extensions`))
	})
}

func compareGrade(t *rapid.T, s *Store, page string, user UserID) {
	schedule, err := s.Schedule(t.Context(), 1)
	check(t, err)
	scores, err := s.Scores(t.Context(), 1, user)
	check(t, err)
	var attempts []terms.Attempt
	for _, score := range scores {
		attempts = append(attempts, score.Attempt(true))
	}
	grade := schedule.TermsFor(page, user).Grade(attempts)
	want := Standing{Marked: grade.Score != nil, Late: grade.Late, Pending: grade.Pending}
	if want.Marked {
		want.Score = *grade.Score
	}
	if column, err := s.Column(t.Context(), 1, page); err != nil || column[user] != want {
		t.Fatalf("stored %+v, want %+v (%v)", column[user], want, err)
	}
}
