package server

import (
	"context"
	"sync"
	"time"

	"stride/grader"
	"stride/sandbox/fleet"
	"stride/server/course"
	"stride/server/store"
)

// batchLife is how long a solution's run is kept after its last use.
const batchLife = 30 * time.Second

// batches lets markings share a run of the solution.
//
// That needs one seed, and a seed is fresh so that feedback on it cannot be built into an answer.
// So an answer takes over a seed only if it had been received before that seed was first used.
type batches struct {
	mu     sync.Mutex
	seeds  map[store.Paper]seed
	sheets map[[2]string]*course.Sheet // by page and version
	open   map[batchKey]*batch
}

// seed was first used when latest was the newest submission.
type seed struct{ value, latest int64 }

type batchKey struct {
	store.Paper
	version string
	seed    int64
}

type batch struct {
	*grader.Batch
	key      batchKey
	workers  *fleet.Client
	cancel   context.CancelFunc
	users    int
	lastUsed time.Time
}

// pin settles a job's seed and version at its first claim, and returns the exercise in that version. If this
// server has never had that one, it is the current one, which the gradebook then names as it does after any edit.
func (b *batches) pin(job *store.Job, current *course.Sheet) *course.Sheet {
	b.mu.Lock()
	defer b.mu.Unlock()
	if current == nil || current.Exercise == nil {
		return nil
	} else if b.seeds == nil {
		b.seeds, b.sheets, b.open = map[store.Paper]seed{}, map[[2]string]*course.Sheet{}, map[batchKey]*batch{}
	}
	if paper := (store.Paper{Page: job.Page, Trial: job.Trial}); job.Claims == 1 && !job.Regrade {
		if job.ID > b.seeds[paper].latest {
			b.seeds[paper] = seed{job.Seed, job.Latest}
		}
		job.Seed = b.seeds[paper].value
	}
	if pinned := b.sheets[[2]string{job.Page, job.Version}]; pinned != nil && job.Version != current.Exercise.Version {
		return pinned
	}
	job.Version = current.Exercise.Version
	b.sheets[[2]string{job.Page, job.Version}] = current
	return current
}

// join returns the batch for a job that has been pinned, which the caller must leave.
func (b *batches) join(life context.Context, workers *fleet.Fleet, sheet *course.Sheet, job store.Job) *batch {
	b.mu.Lock()
	defer b.mu.Unlock()
	key := batchKey{store.Paper{Page: job.Page, Trial: job.Trial}, job.Version, job.Seed}
	shared := b.open[key]
	if shared == nil {
		ctx, cancel := context.WithCancel(life)
		shared = &batch{key: key, workers: workers.For("solutions"), cancel: cancel}
		shared.Batch = grader.NewBatch(ctx, shared.workers, sheet.Exercise, optionsFor(job))
		b.open[key] = shared
	}
	shared.users++
	return shared
}

// leave keeps a batch only for as long as others may want it, and nothing has gone wrong with it.
func (b *batches) leave(shared *batch, spoilt bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	shared.users, shared.lastUsed = shared.users-1, time.Now()
	if spoilt && b.open[shared.key] == shared {
		delete(b.open, shared.key)
	}
	if shared.users == 0 && b.open[shared.key] != shared {
		shared.cancel()
	}
	b.forget(func(other *batch) bool { return other.key.Paper == shared.key.Paper && other != shared })
}

func (b *batches) forgetIdle() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.forget(func(idle *batch) bool { return time.Since(idle.lastUsed) > batchLife })
}

func (b *batches) forget(unwanted func(*batch) bool) {
	for key, idle := range b.open {
		if idle.users == 0 && unwanted(idle) {
			idle.cancel()
			delete(b.open, key)
		}
	}
}
