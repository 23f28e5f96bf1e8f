package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"time"
)

// ErrNoSession says that a token is unknown or has expired.
var ErrNoSession = errors.New("no such session")

// StartSession returns the token of a new session. Only its hash is kept, so a copy of the database signs nobody in.
func (s *Store) StartSession(ctx context.Context, user UserID, expires time.Time) (string, error) {
	if _, err := s.db.ExecContext(ctx, `DELETE FROM sessions WHERE expires_at <= $1`, time.Now().Unix()); err != nil {
		return "", err
	}
	token := rand.Text()
	_, err := s.db.ExecContext(ctx, `INSERT INTO sessions (token_hash, user_id, expires_at) VALUES ($1, $2, $3)`,
		hash(token), user, expires.Unix())
	return token, err
}

// SessionUser returns the user whom token signs in, or ErrNoSession.
func (s *Store) SessionUser(ctx context.Context, token string) (UserID, error) {
	var user UserID
	err := s.db.QueryRowContext(ctx, `SELECT user_id FROM sessions WHERE token_hash = $1 AND expires_at > $2`,
		hash(token), time.Now().Unix()).Scan(&user)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, ErrNoSession
	}
	return user, err
}

// EndSession makes token worthless.
func (s *Store) EndSession(ctx context.Context, token string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM sessions WHERE token_hash = $1`, hash(token))
	return err
}

func hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
