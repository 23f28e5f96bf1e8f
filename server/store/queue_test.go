package store

import (
	"errors"
	"testing"
	"time"
)

func unpinned(*Job) {}

func TestLapsesAloneNeverParkAMarking(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		check(t, s.Submit(ctx, submission(student(t, s, "a"), "e"), true))
		first, err := s.Claim(ctx, -time.Second, nil, func(job *Job) { job.Seed, job.Version = 7, "v1" })
		check(t, err)
		var job Job
		for range 2 * maxLosses {
			if job, err = s.Claim(ctx, -time.Second, nil, unpinned); err != nil || job.Losses != 1 || job.Seed != 7 || job.Version != "v1" {
				t.Fatalf("got %+v, %v", job, err)
			}
		}
		if err := s.Renew(ctx, first, time.Hour); !errors.Is(err, ErrNotFound) {
			t.Errorf("a lease that had been taken over was renewed: %v", err)
		}
		// Nobody else has taken it, so a server that has only been cut off from the database may still finish.
		if _, err := s.Claim(ctx, time.Hour, []Paper{{Page: "e"}}, unpinned); !errors.Is(err, ErrNotFound) {
			t.Errorf("a paper to skip was offered: %v", err)
		}
		check(t, s.Finish(ctx, job, Marks{Score: new(1.0)}))
	})
}

func TestAMarkingThatKillsItsServerIsParked(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		check(t, s.Submit(ctx, submission(student(t, s, "a"), "e"), true))
		deaths := 0
		for job, err := s.Claim(ctx, -time.Second, nil, unpinned); err == nil && deaths < 10; job, err = s.Claim(ctx, -time.Second, nil, unpinned) {
			if deaths++; job.Losses > 0 {
				job.Losses++ // as a server does before it runs a suspect on its own worker
				check(t, s.Renew(ctx, job, -time.Second))
			}
		}
		if backlog, err := s.Backlog(ctx, 1); deaths != maxLosses || backlog != (Backlog{Parked: 1, Failure: lethal}) {
			t.Errorf("after %d deaths: %+v, %v", deaths, backlog, err)
		}
	})
}
