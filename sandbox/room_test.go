package sandbox

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"stride/runtime/protocol"
)

// modelJob is a job with no process, which grows evenly to its peak on a test's false clock.
type modelJob struct {
	protocol.Job
	peak, limit int64
	steps       int
}

// run returns how long the job waited to begin. It calls step with the memory that it has just taken.
func (j modelJob) run(ctx context.Context, r *room, step func(p *pass, taken int64)) (waited time.Duration, finished bool) {
	var used atomic.Int64
	release := func() { step(nil, -used.Swap(0)) }
	t := r.join(release)
	asked, p := time.Now(), r.ask(t, j.Job, j.limit)
	defer func() { p.finish(used.Load()) }()
	for i := range j.steps {
		if (i == 0 || !p.mayGoOn(used.Load())) && !p.await(ctx, func(int) {}) {
			return waited, false
		}
		if i == 0 {
			waited = time.Since(asked)
		}
		taken := j.peak / int64(j.steps)
		used.Add(taken)
		step(p, taken)
		time.Sleep(watchInterval)
	}
	return waited, true
}

func TestAnyMixOfJobsFinishesWithinTheRoom(t *testing.T) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			const memory = 4 << 30
			random := rand.New(rand.NewPCG(seed, 0))
			r := newRoom(1+random.IntN(4), memory)
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			var inUse atomic.Int64
			step := func(p *pass, taken int64) {
				if now := inUse.Add(taken); now > memory {
					t.Errorf("seed %d: %s in use", seed, formatBytes(now))
				}
				if p == nil {
					return
				}
				r.mu.Lock()
				defer r.mu.Unlock()
				if p.timed(time.Now()) && !p.since.IsZero() && len(r.running) > 1 {
					t.Errorf("seed %d: a timed job runs beside %d others", seed, len(r.running)-1)
				}
			}
			var jobs sync.WaitGroup
			for range 40 {
				job := modelJob{limit: 1 << (28 + random.IntN(4)), steps: 64 + random.IntN(200)}
				job.peak, job.Owner, job.Timed = random.Int64N(job.limit), fmt.Sprint(random.IntN(10)), random.IntN(5) == 0
				arrives := time.Duration(random.IntN(3000)) * time.Millisecond
				jobs.Go(func() {
					time.Sleep(arrives)
					if _, finished := job.run(ctx, r, step); !finished {
						t.Errorf("seed %d: %+v never finished", seed, job)
					}
				})
			}
			jobs.Wait()
		})
	}
}

func TestASmallCellGoesAheadOfACrowd(t *testing.T) {
	for name, crowd := range map[string]func(i int) modelJob{
		"sixty sweeps":   func(i int) modelJob { return modelJob{Job: protocol.Job{Owner: fmt.Sprint(i), Timed: true}, steps: 50} },
		"endless loops":  func(i int) modelJob { return modelJob{Job: protocol.Job{Owner: fmt.Sprint(i % 8)}, steps: 3000} },
		"one busy owner": func(int) modelJob { return modelJob{Job: protocol.Job{Owner: "busy"}, steps: 25} },
	} {
		synctest.Test(t, func(t *testing.T) {
			r, idle := newRoom(2, 64<<30), func(*pass, int64) {}
			ctx, cancel := context.WithCancel(t.Context())
			var jobs sync.WaitGroup
			for i := range 60 {
				job := crowd(i)
				job.limit = 1 << 30
				jobs.Go(func() { job.run(ctx, r, idle) })
			}
			time.Sleep(2 * time.Second)
			for range 3 {
				cell := modelJob{Job: protocol.Job{Owner: "reader"}, limit: 1 << 30, steps: 2}
				if waited, _ := cell.run(ctx, r, idle); waited > 5*briefTurn {
					t.Errorf("behind %s, it waited %v", name, waited)
				}
			}
			if r.mu.Lock(); len(r.waiting) < 30 {
				t.Errorf("%s: only %d jobs were in its way", name, len(r.waiting))
			}
			r.mu.Unlock()
			cancel()
			jobs.Wait()
		})
	}
}
