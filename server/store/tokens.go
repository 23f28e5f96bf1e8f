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
	return token, s.write(ctx, func(c conn) error {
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

// InvitationLifetime is how long an invitation can be taken up.
const InvitationLifetime = 14 * 24 * time.Hour

// Invite returns a token for each user, with which they can set their password once. Earlier ones stay good.
func (s *Store) Invite(ctx context.Context, users ...UserID) (tokens []string, err error) {
	err = s.write(ctx, func(c conn) error {
		for _, user := range users {
			token := rand.Text()
			tokens = append(tokens, token)
			if err := c.exec(`INSERT INTO invitations (token_hash, user_id, expires) VALUES ($1, $2, $3)`,
				hash(token), user, Time{time.Now().Add(InvitationLifetime)}); err != nil {
				return err
			}
		}
		return c.exec(`DELETE FROM invitations WHERE expires <= $1`, now())
	})
	return tokens, err
}

// endInvitations follows a claim, and any rise in an account's rights: whoever made a link may not have had those.
func endInvitations(c conn, user UserID) error {
	return c.exec(`DELETE FROM invitations WHERE user_id = $1`, user)
}

// Invitable lists the members of a class whom an instructor may invite. Whoever holds an invitation can
// become its user, so those are the unclaimed accounts that reach nothing which the instructor does not.
func (s *Store) Invitable(ctx context.Context, class ClassID, by User) ([]User, error) {
	return all[User](s.read(ctx), `
		SELECT u.* FROM members m JOIN users u ON u.id = m.user_id
		WHERE m.class_id = $1 AND u.password = '' AND u.subject = '' AND u.login <> '' AND NOT u.disabled
		AND ($2 OR u.role = $3 AND NOT EXISTS (
			SELECT 1 FROM members theirs WHERE theirs.user_id = u.id AND theirs.class_id NOT IN (
				SELECT class_id FROM members WHERE user_id = $4 AND role = $5)))
		ORDER BY u.name`, class, by.Role == Administrator, Ordinary, by.ID, Instructor)
}

// Invited returns the user whom an invitation is for.
func (s *Store) Invited(ctx context.Context, token string) (User, error) {
	return invited(s.read(ctx), token)
}

func invited(c conn, token string) (User, error) {
	return one[User](c, `
		SELECT u.* FROM invitations i JOIN users u ON u.id = i.user_id
		WHERE i.token_hash = $1 AND i.expires > $2 AND NOT u.disabled`, hash(token), now())
}

// Accept uses up an invitation to set a password's hash.
func (s *Store) Accept(ctx context.Context, token, passwordHash string) error {
	return s.write(ctx, func(c conn) error {
		user, err := invited(c, token)
		if err != nil {
			return err
		}
		return setPassword(c, user.ID, passwordHash)
	})
}
