package store

import (
	"cmp"
	"context"
	"sync"
)

// background holds writes that nobody waits for. Those that gather during one commit share the next.
type background struct {
	writers  sync.WaitGroup
	flushing sync.Mutex // keeps batches in order

	mu      sync.Mutex
	waiting []func(conn) error
	users   []UserID // whose rows they write
}

func (s *Store) writeLater(user UserID, change func(conn) error) {
	s.later.mu.Lock()
	defer s.later.mu.Unlock()
	if s.later.waiting == nil {
		s.later.writers.Go(s.flushOrLog)
	}
	s.later.waiting, s.later.users = append(s.later.waiting, change), append(s.later.users, user)
}

func (s *Store) flushOrLog() {
	if err := s.flush(); err != nil {
		s.log.Error("saving outputs and activity", "error", err)
	}
}

func (s *Store) flush() error {
	s.later.flushing.Lock()
	defer s.later.flushing.Unlock()

	s.later.mu.Lock()
	batch, users := s.later.waiting, s.later.users
	s.later.waiting, s.later.users = nil, nil
	s.later.mu.Unlock()
	if batch == nil {
		return nil
	}
	write := func(changes ...func(conn) error) error {
		return s.writeFor(context.Background(), users, func(c conn) error {
			for _, change := range changes {
				if err := change(c); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := write(batch...)
	if err == nil || Passing(err) {
		return err
	}
	// One may be for a user or a class that has just been deleted, and must not take the others with it.
	err = nil
	for _, change := range batch {
		err = cmp.Or(write(change), err)
	}
	return err
}
