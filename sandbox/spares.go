package sandbox

import (
	"slices"
	"sync"
)

// spares are runners started ahead of need. Each is handed out once, and never comes back.
type spares struct {
	mu     sync.Mutex
	oldest []*spare // oldest first
}

type spare struct {
	spec  spec
	ready chan struct{}
	child *child // nil if it failed to start; set before ready is closed
}

// take returns a runner that has served nobody: a spare, or else a new one.
func (s *Sandbox) take(spec spec) (*child, error) {
	for spare := s.spares.pop(spec); spare != nil; spare = s.spares.pop(spec) {
		if <-spare.ready; spare.child != nil && spare.child.alive() {
			return spare.child, nil
		}
	}
	return s.startChild(spec)
}

func (s *spares) pop(spec spec) *spare {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.oldest, func(spare *spare) bool { return spare.spec == spec })
	if i < 0 {
		return nil
	}
	spare := s.oldest[i]
	s.oldest = slices.Delete(s.oldest, i, i+1)
	return spare
}

// stock starts spares in the background, until there are count of this spec.
func (s *Sandbox) stock(spec spec, count int) {
	s.spares.mu.Lock()
	defer s.spares.mu.Unlock()
	kindred := 0
	for _, spare := range s.spares.oldest {
		if spare.spec == spec {
			count--
		}
		if spare.spec.card == spec.card {
			kindred++
		}
	}
	for range count {
		next := &spare{spec: spec, ready: make(chan struct{})}
		s.spares.oldest = append(s.spares.oldest, next)
		kindred++
		s.background(func() {
			defer close(next.ready)
			next.child, _ = s.startChild(spec) // take meets the same error, and has somebody to tell
		})
	}
	// Every memory limit needs containers of its own, and a course may set many.
	s.dropSparesLocked(spec.card, kindred-maxSpares)
}

// dropSpares kills the spares on a card.
func (s *Sandbox) dropSpares(gpu card) {
	s.spares.mu.Lock()
	defer s.spares.mu.Unlock()
	s.dropSparesLocked(gpu, len(s.spares.oldest))
}

func (s *Sandbox) dropSparesLocked(gpu card, count int) {
	s.spares.oldest = slices.DeleteFunc(s.spares.oldest, func(spare *spare) bool {
		if count <= 0 || spare.spec.card != gpu {
			return false
		}
		count--
		s.background(func() {
			if <-spare.ready; spare.child != nil {
				spare.child.close()
			}
		})
		return true
	})
}
