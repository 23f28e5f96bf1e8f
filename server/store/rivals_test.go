package store

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stride/server/terms"
)

const rivals = 12

// servers are stores on one database, which share no lock but the database's. SQLite takes only one.
type servers []*Store

func onTwoServers(t *testing.T, test func(t *testing.T, s *Store, both servers)) {
	onEach(t, func(t *testing.T, at Location) {
		both := servers{open(t, at)}
		if both[0].Shared() {
			both = append(both, open(t, at))
		}
		test(t, both[0], both)
	})
}

// race makes changes at the same moment, and counts those that succeed. The rest must have been refused by a rule.
func (all servers) race(t *testing.T, change func(s *Store, rival int) error) int {
	t.Helper()
	var wins atomic.Int32
	var racing sync.WaitGroup
	start := make(chan struct{})
	for rival := range rivals {
		racing.Go(func() {
			<-start
			err := change(all[rival%len(all)], rival)
			if _, refused := errors.AsType[Refusal](err); err == nil {
				wins.Add(1)
			} else if !refused && !errors.Is(err, ErrConflict) && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrTooOften) {
				t.Error(err)
			}
		})
	}
	close(start)
	racing.Wait()
	return int(wins.Load())
}

func count(t *testing.T, s *Store, rows string) int {
	t.Helper()
	n, err := one[int](s.read(t.Context()), `SELECT count(*) FROM `+rows)
	check(t, err)
	return n
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestServersThatStartTogetherMigrateOnce(t *testing.T) {
	at := Location{URL: cluster.NewDatabase(t)}
	sites := make([]string, 4)
	var starting sync.WaitGroup
	for i := range sites {
		starting.Go(func() {
			s, err := Open(t.Context(), at, slog.Default())
			if err == nil {
				sites[i], err = s.SiteID(), s.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	equal(t, "sites", len(slices.Compact(sites)), 1)
	equal(t, "administrators", count(t, open(t, at), "users"), 1)
}

func TestOfTabsThatSaveTogetherOneWinsAndNoneLosesItsText(t *testing.T) {
	onTwoServers(t, func(t *testing.T, s *Store, both servers) {
		for round := range 5 {
			at := Place{FirstAdministrator, "p", fmt.Sprint(round)}
			equal(t, "wins", both.race(t, func(s *Store, tab int) error {
				_, err := s.SaveDraft(t.Context(), at, Draft{Source: fmt.Sprint("tab ", tab)})
				return err
			}), 1)
		}
		equal(t, "texts in the history", count(t, s, "revisions"), 5*(rivals-1))
	})
}

func TestParallelSubmissionsKeepToTheCapAndTheirTokens(t *testing.T) {
	onTwoServers(t, func(t *testing.T, s *Store, both servers) {
		ctx := t.Context()
		user := student(t, s, "a")
		check(t, s.ChangeTerms(ctx, staff, "capped", func(t *terms.Terms) error { t.Attempts = 3; return nil }))
		equal(t, "accepted", both.race(t, func(s *Store, _ int) error { return s.Submit(ctx, submission(user, "capped"), true) }), 3)
		repeated := submission(user, "open")
		repeated.Token = "once"
		equal(t, "acknowledged", both.race(t, func(s *Store, _ int) error { return s.Submit(ctx, repeated, true) }), rivals)
		equal(t, "attempts", count(t, s, "submissions"), 4)
	})
}

func TestParallelRostersMakeEachAccountOnce(t *testing.T) {
	onTwoServers(t, func(t *testing.T, s *Store, both servers) {
		equal(t, "imports", both.race(t, func(s *Store, rival int) error {
			var roster []Member
			for i := range 10 { // each in another order
				roster = append(roster, Member{Login: fmt.Sprint("s", (i+rival)%10), Name: "S", Role: Student})
			}
			return s.Enrol(t.Context(), staff, roster, nil)
		}), rivals)
		equal(t, "accounts", count(t, s, "users"), 11)
	})
}

func TestWhatOnlyOneMayDoOnlyOneDoes(t *testing.T) {
	onTwoServers(t, func(t *testing.T, s *Store, both servers) {
		ctx := t.Context()
		equal(t, "guests of one name", both.race(t, func(s *Store, rival int) error {
			_, err := s.Join(ctx, 1, 0, []string{"Émile", "émile", "ÉMILE"}[rival%3])
			return err
		}), 1)
		equal(t, "accounts of one login", both.race(t, func(s *Store, _ int) error {
			_, err := s.AddUser(ctx, "twin", "Twin", Ordinary)
			return err
		}), 1)
		tokens, err := s.Invite(ctx, User{Role: Administrator}, 0, FirstAdministrator)
		check(t, err)
		equal(t, "uses of one link", both.race(t, func(s *Store, rival int) error { return s.Accept(ctx, tokens[0], fmt.Sprint(rival)) }), 1)

		instructors := []UserID{FirstAdministrator}
		for i := range rivals - 1 {
			instructors = append(instructors, enrol(t, s, fmt.Sprint(i), Instructor))
		}
		both.race(t, func(s *Store, rival int) error { return s.Enrol(ctx, staff, nil, instructors[rival:rival+1]) })
		equal(t, "instructors left", count(t, s, "members WHERE role = 'instructor'"), 1)
	})
}

// Deadlines move while answers come in and are marked.
func TestEachAnswerIsMarkedOnceAndGradesKeepUp(t *testing.T) {
	onTwoServers(t, func(t *testing.T, s *Store, both servers) {
		ctx := t.Context()
		users := []UserID{student(t, s, "a"), student(t, s, "b"), student(t, s, "c")}
		for round := range 5 {
			page := fmt.Sprint(round)
			var marked atomic.Int32
			both.race(t, func(s *Store, rival int) error {
				err := s.Submit(ctx, submission(users[rival%len(users)], page), true)
				for ; err == nil; marked.Add(1) {
					var job Job
					if job, err = s.Claim(ctx, time.Hour, nil, func(*Job) {}); err != nil {
						break
					}
					var moving sync.WaitGroup
					moving.Go(func() {
						if err := s.ChangeTerms(ctx, staff, page, func(to *terms.Terms) error {
							to.Due, to.LateDays, to.LatePercent = time.Now().Add(-time.Hour), 1, to.LatePercent+1
							return nil
						}); err != nil {
							t.Error(err)
						}
					})
					err = s.Finish(ctx, job, Marks{Score: new(float64(job.ID))})
					moving.Wait()
				}
				return err
			})
			equal(t, "markings", int(marked.Load()), rivals)
			equal(t, "changes of terms", count(t, s, fmt.Sprint("assignments WHERE late_percent = ", rivals)), round+1)
			for _, user := range users {
				compareGrade(t, s, page, user)
			}
		}
	})
}

func TestServersShareAnAllowance(t *testing.T) {
	onTwoServers(t, func(t *testing.T, s *Store, both servers) {
		ctx, allowance := t.Context(), Allowance{"guesses", 5, time.Hour}
		take := func(s *Store, _ int) error { return s.TakeTurn(ctx, allowance, "key") }
		equal(t, "turns", both.race(t, take), 5)
		check(t, s.read(ctx).exec(`UPDATE turns SET restored = restored - $1`, 2*time.Hour.Milliseconds()))
		equal(t, "turns two hours later", both.race(t, take), 2)
		check(t, s.RestoreTurns(ctx, allowance, "key"))
		equal(t, "turns given back", both.race(t, take), 5)
	})
}
