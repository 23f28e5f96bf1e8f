package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"time"
)

// Only the hashes of tokens are kept, so a copy of the database signs nobody in.
func hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// StartSession returns the token of a new session.
func (s *Store) StartSession(ctx context.Context, user UserID, expires time.Time) (string, error) {
	token := rand.Text()
	return token, s.writeFor(ctx, []UserID{user}, func(c conn) error {
		return errors.Join(
			c.exec(`DELETE FROM sessions WHERE user_id = $1 AND expires <= $2`, user, now()),
			c.exec(`INSERT INTO sessions (token_hash, user_id, expires) VALUES ($1, $2, $3)`, hash(token), user, Time{expires}))
	})
}

// SessionUser returns the user whom token signs in.
func (s *Store) SessionUser(ctx context.Context, token string) (User, error) {
	return one[User](s.read(ctx), `
		SELECT u.* FROM sessions s JOIN users u ON u.id = s.user_id
		WHERE s.token_hash = $1 AND s.expires > $2 AND NOT u.disabled`, hash(token), now())
}

// EndSession makes token worthless.
func (s *Store) EndSession(ctx context.Context, token string) error {
	return s.write(ctx, func(c conn) error { return c.exec(`DELETE FROM sessions WHERE token_hash = $1`, hash(token)) })
}
