package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stride/internal/postgres"
	"stride/server/terms"
)

type failer interface {
	Helper()
	Context() context.Context
	Fatal(...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var cluster postgres.Shared

func TestMain(m *testing.M) {
	defer cluster.Remove()
	m.Run()
}

// onEach runs a test with the place for a new database of each kind.
func onEach(t *testing.T, test func(t *testing.T, at Location)) {
	t.Run("sqlite", func(t *testing.T) { test(t, Location{Dir: t.TempDir()}) })
	t.Run("postgres", func(t *testing.T) { test(t, Location{URL: cluster.NewDatabase(t)}) })
}

// onBoth runs a test on a new store of each kind.
func onBoth(t *testing.T, test func(t *testing.T, s *Store)) {
	onEach(t, func(t *testing.T, at Location) { test(t, open(t, at)) })
}

func open(t *testing.T, at Location) *Store {
	s, err := Open(t.Context(), at, slog.New(slog.NewTextHandler(t.Output(), nil)))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

var (
	place = Place{FirstAdministrator, "lessons/a", "cell"}
	staff = Author{Class: 1, User: FirstAdministrator}
)

func student(t *testing.T, s *Store, login string) UserID { return enrol(t, s, login, Student) }

func enrol(t *testing.T, s *Store, login string, role Role) UserID {
	check(t, s.Enrol(t.Context(), staff, []Member{{Login: login, Name: login, Role: role}}, nil))
	user, err := s.UserByLogin(t.Context(), login)
	check(t, err)
	return user.ID
}

func TestTheFileIsPrivateAndOneInUseOrNewerIsRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a ?#% folder")
	s := open(t, Location{Dir: dir})
	if info, err := os.Stat(filepath.Join(dir, "stride.db")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
	check(t, s.read(t.Context()).exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)`))
	if _, err := Open(t.Context(), Location{Dir: dir}, slog.Default()); err == nil || !strings.Contains(err.Error(), "another Stride is using") {
		t.Errorf("got %v", err)
	}
	if err := Backup(t.Context(), Location{Dir: dir}, io.Discard); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
	check(t, s.Close())
	if _, err := Open(t.Context(), Location{Dir: dir}, slog.Default()); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}

func TestTokensRunOut(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		session, err := s.StartSession(ctx, FirstAdministrator, time.Now().Add(-time.Second))
		check(t, err)
		invitations, err := s.Invite(ctx, User{Role: Administrator}, 0, FirstAdministrator)
		check(t, err)
		check(t, s.read(ctx).exec(`UPDATE invitations SET expires = 1`))
		if _, err := s.SessionUser(ctx, session); !errors.Is(err, ErrNotFound) || !errors.Is(s.Accept(ctx, invitations[0], "x"), ErrNotFound) {
			t.Errorf("an expired token works: %v", err)
		}
	})
}

func TestHistorySkipsTypingAndKeepsDeletions(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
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
	})
}

func TestTheLastOutputIsReadAtOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		for i := range 100 {
			s.SaveOutput(place, fmt.Append(nil, i))
		}
		if outputs, err := s.Outputs(t.Context(), place.User, place.Page); string(outputs[place.Part].Transcript) != "99" {
			t.Errorf("got %v, %v", outputs, err)
		}
	})
}

func submission(user UserID, page string) Submission {
	return Submission{ClassID: 1, Page: page, UserID: user, Received: now()}
}

func TestOneStudentCannotFillTheQueue(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		eager, other := student(t, s, "eager"), student(t, s, "other")
		for _, user := range append(slices.Repeat([]UserID{eager}, 10), other) {
			check(t, s.Submit(ctx, submission(user, "e"), true))
		}
		if attempts, err := s.Attempts(ctx, 1, "e", other); err != nil || attempts[0].Ahead != 1 {
			t.Errorf("got %+v, %v", attempts, err)
		}
		claim := func(want UserID) Job {
			job, err := s.Claim(ctx, time.Hour, nil, func(*Job) {})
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
	})
}

func TestALapsedLeaseIsTakenOverAndMarkedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		check(t, s.Submit(ctx, submission(student(t, s, "a"), "e"), true))
		lapsed, err := s.Claim(ctx, -time.Second, nil, func(*Job) {})
		check(t, err)
		held, err := s.Claim(ctx, time.Hour, nil, func(*Job) {})
		check(t, err)
		if _, err := s.Claim(ctx, time.Hour, nil, func(*Job) {}); !errors.Is(err, ErrNotFound) {
			t.Errorf("a held job was offered: %v", err)
		}
		marks := Marks{Score: new(7.0)}
		if a, b, c := s.Finish(ctx, lapsed, marks), s.Finish(ctx, held, marks), s.Finish(ctx, held, marks); a == nil || b != nil || c == nil {
			t.Errorf("finishing gave %v, %v, %v", a, b, c)
		}
	})
}

// The gradebook is stored, so that it reads quickly. After any history it must equal what the attempts come to.
func TestStoredGradesFollowEveryChange(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		if !s.Shared() {
			s.db.SetMaxOpenConns(1)
			check(t, s.read(ctx).exec(`PRAGMA synchronous = OFF`))
		}
		users, pages := []UserID{student(t, s, "a"), student(t, s, "b")}, 0
		rapid.Check(t, func(t *rapid.T) {
			pages++
			page := fmt.Sprint(pages)
			user := func() UserID { return rapid.SampledFrom(users).Draw(t, "user") }
			day := func() Time { return Time{time.UnixMilli(1e12).AddDate(0, 0, rapid.IntRange(0, 4).Draw(t, "day"))} }
			markAll := func() {
				for job, err := s.Claim(ctx, time.Hour, nil, func(*Job) {}); err == nil; job, err = s.Claim(ctx, time.Hour, nil, func(*Job) {}) {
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
					} else if _, refused := errors.AsType[Refusal](err); !refused {
						t.Fatal(err)
					}
				}
			}
			for _, user := range users {
				compareGrade(t, s, page, user)
			}
			check(t, s.read(ctx).exec(`DELETE FROM submissions; DELETE FROM assignments; DELETE FROM extensions`))
		})
	})
}

func compareGrade(t failer, s *Store, page string, user UserID) {
	schedule, err := s.Schedule(t.Context(), 1, 0)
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
		t.Fatal("stored", column[user], "want", want, err)
	}
}
