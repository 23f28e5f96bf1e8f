package server

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"stride/exercises"
	"stride/runtime/protocol"
	"stride/server/store"
)

const (
	// lease is how long a marking is held up by the death of its server. A living one renews it.
	lease = 10 * time.Second
	// idlePoll is how soon the marker notices a job that nothing woke it for, such as a retry or another server's.
	idlePoll = time.Second
	// markingsPerGPU keeps a GPU worker fed, and the rest of its markings in the database, where they hold up nobody.
	markingsPerGPU = 3
)

// marker takes markings from the store's queue, as many at once as the workers have cores.
// It holds nothing that the store does not, so a kill loses no answer.
type marker struct {
	server  *Server
	batches batches
	woken   chan struct{}
	// retryPause follows a failure of ours.
	retryPause      time.Duration
	onCores, onGPUs atomic.Int64
}

func newMarker(s *Server) *marker {
	return &marker{server: s, woken: make(chan struct{}, 1), retryPause: 5 * time.Second}
}

func (m *marker) wake() {
	select {
	case m.woken <- struct{}{}:
	default:
	}
}

// work marks until ctx ends, and then hands back what it holds.
func (m *marker) work(ctx context.Context) {
	var markings sync.WaitGroup
	defer markings.Wait()
	for complaint := ""; ctx.Err() == nil; {
		marking, err := m.claim(ctx)
		if err == nil {
			places := &m.onCores
			if marking.sheet != nil && slices.ContainsFunc(spacesOf(marking.sheet.Exercise, marking.job.Trial), protocol.Space.NeedsGPU) {
				places = &m.onGPUs
			}
			complaint = ""
			places.Add(1)
			markings.Go(func() {
				marking.run(ctx)
				places.Add(-1)
				m.wake()
			})
			continue
		} else if !errors.Is(err, store.ErrNotFound) && ctx.Err() == nil && err.Error() != complaint {
			complaint = err.Error()
			m.server.config.Log.Error("working through the marking queue", "error", err)
		}
		select {
		case <-m.woken:
		case <-time.After(idlePoll):
			m.batches.forgetIdle()
		case <-ctx.Done():
		}
	}
}

// claim takes the next marking for which there are workers and a place, or returns ErrNotFound.
func (m *marker) claim(ctx context.Context) (*marking, error) {
	s, state := m.server, m.server.course.State()
	var skip []store.Paper
	anyOpen := false
	for _, sheet := range state.Sheets {
		if sheet.Exercise == nil {
			continue
		}
		for _, trial := range []bool{false, true} {
			if spaces := spacesOf(sheet.Exercise, trial); s.absentFrom(spaces) == "" && m.hasPlaceFor(spaces) {
				anyOpen = true
			} else {
				skip = append(skip, store.Paper{Page: sheet.Page, Trial: trial})
			}
		}
	}
	if len(skip) > 0 && !anyOpen {
		return nil, store.ErrNotFound
	}
	claimed := &marking{marker: m}
	job, err := s.store.Claim(ctx, lease, skip, func(job *store.Job) { claimed.sheet = m.batches.pin(job, state.Sheet(job.Page)) })
	claimed.job = job
	return claimed, err
}

func (m *marker) hasPlaceFor(spaces []protocol.Space) bool {
	if i := slices.IndexFunc(spaces, protocol.Space.NeedsGPU); i >= 0 {
		workers, _ := m.server.fleet.Serving(spaces[i])
		return int(m.onGPUs.Load()) < markingsPerGPU*max(workers, 1)
	}
	_, cores := m.server.fleet.Serving(protocol.Threads)
	return int(m.onCores.Load()) < max(cores, 2) // so that one endless answer cannot hold up a class
}

// spacesOf lists those on which an exercise is marked.
func spacesOf(exercise *exercises.Exercise, trial bool) []protocol.Space {
	return slices.DeleteFunc(protocol.Spaces(), func(space protocol.Space) bool {
		return !slices.ContainsFunc(exercise.Checks, func(check exercises.Check) bool {
			return (!trial || !check.Hidden) && slices.Contains(check.Spaces, space)
		})
	})
}

// absentFrom names a space whose worker is still to come. Where none can come, markings fail with the reason instead.
func (s *Server) absentFrom(spaces []protocol.Space) protocol.Space {
	for _, space := range spaces {
		if workers, _ := s.fleet.Serving(space); workers == 0 && s.fleet.Shared() {
			return space
		}
	}
	return ""
}
