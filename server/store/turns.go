package store

import (
	"context"
	"errors"
	"time"
)

// Allowance gives each key a burst of turns, which come back one by one. All servers count together.
type Allowance struct {
	Name  string
	Burst int
	Every time.Duration
}

// ErrTooOften says that a key has no turn left.
var ErrTooOften = errors.New("the allowance is used up")

// turnKeeper stands for a user in writeFor, so that turns wait only for each other.
const turnKeeper UserID = 0

// keyHash hides what was typed as a login, which may be a password.
func (a Allowance) keyHash(key string) []byte { return hash(a.Name + " " + key) }

// TakeTurn uses one of a key's turns.
func (s *Store) TakeTurn(ctx context.Context, a Allowance, key string) error {
	return s.writeFor(ctx, []UserID{turnKeeper}, func(c conn) error {
		moment, every := time.Now().UnixMilli(), a.Every.Milliseconds()
		if err := c.exec(`DELETE FROM turns WHERE restored <= $1`, moment); err != nil {
			return err
		}
		err := c.mustChange(`
			INSERT INTO turns (key_hash, restored) VALUES ($1, $2)
			ON CONFLICT (key_hash) DO UPDATE SET restored = turns.restored + $3 WHERE turns.restored <= $4`,
			a.keyHash(key), moment+every, every, moment+every*int64(a.Burst-1))
		if errors.Is(err, ErrNotFound) {
			return ErrTooOften
		}
		return err
	})
}

// RestoreTurns gives a key all its turns back.
func (s *Store) RestoreTurns(ctx context.Context, a Allowance, key string) error {
	return s.writeFor(ctx, []UserID{turnKeeper}, func(c conn) error {
		return c.exec(`DELETE FROM turns WHERE key_hash = $1`, a.keyHash(key))
	})
}
