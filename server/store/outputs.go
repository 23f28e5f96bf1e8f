package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// outputQueue holds the newest unwritten output of each place.
type outputQueue struct {
	writers sync.WaitGroup
	writing sync.Mutex // keeps batches in order

	mu      sync.Mutex
	waiting map[Place][]byte
}

// SaveOutput replaces the last output of a place. It returns at once, and keeps transcript.
func (s *Store) SaveOutput(at Place, transcript []byte) {
	queue := &s.outputs
	queue.mu.Lock()
	defer queue.mu.Unlock()
	if queue.waiting == nil {
		queue.waiting = map[Place][]byte{}
		queue.writers.Go(s.flushOutputsOrLog)
	}
	queue.waiting[at] = transcript
}

func (s *Store) flushOutputsOrLog() {
	if err := s.flushOutputs(); err != nil {
		s.log.Error("saving outputs", "error", err)
	}
}

func (s *Store) flushOutputs() error {
	queue := &s.outputs
	queue.writing.Lock()
	defer queue.writing.Unlock()

	queue.mu.Lock()
	batch := queue.waiting
	queue.waiting = nil
	queue.mu.Unlock()

	var failures error
	for at, transcript := range batch {
		_, err := s.db.Exec(`
			INSERT INTO outputs (user_id, page, part, transcript) VALUES ($1, $2, $3, $4)
			ON CONFLICT (user_id, page, part) DO UPDATE SET transcript = excluded.transcript`,
			at.User, at.Page, at.Part, transcript)
		failures = errors.Join(failures, err)
	}
	return failures
}

// Outputs returns a user's last outputs on a page, by part, including those saved a moment ago.
func (s *Store) Outputs(ctx context.Context, user UserID, page string) (map[string][]byte, error) {
	s.flushOutputsOrLog()
	outputs := map[string][]byte{}
	err := s.collect(ctx, func(row *sql.Rows) error {
		var part string
		var transcript []byte
		err := row.Scan(&part, &transcript)
		outputs[part] = transcript
		return err
	}, `SELECT part, transcript FROM outputs WHERE user_id = $1 AND page = $2`, user, page)
	return outputs, err
}
