package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// An instructor sees the links that they make, and so could claim an account that is meant for somebody else.
// An account claimed by such a link is therefore confined: it enters a class only after opening that class's own link,
// and it loses its password when its real owner is vouched for, or when it is given a higher role on the site.

// admitted says that the member m may enter their class.
const admitted = `(NOT EXISTS (SELECT 1 FROM admissions a WHERE a.user_id = m.user_id)
	OR EXISTS (SELECT 1 FROM admissions a WHERE a.user_id = m.user_id AND a.class_id = m.class_id))`

const unclaimed = `(u.password = '' AND u.subject = '')`

// InvitationLifetime is how long an invitation can be taken up.
const InvitationLifetime = 14 * 24 * time.Hour

// Invitation is what a link offers its user.
type Invitation struct {
	User
	// ClassID is 0 for a link that replaces any password.
	ClassID ClassID
	// Trusted says that an administrator made it.
	Trusted bool
}

// SetsPassword is false if the link only admits somebody who has a password to one more class.
func (i Invitation) SetsPassword() bool { return i.ClassID == 0 || !i.Claimed() }

// Invite returns a token for each user: into a class, or, if that is 0, to choose a new password. Earlier ones stay good.
func (s *Store) Invite(ctx context.Context, by User, class ClassID, users ...UserID) (tokens []string, err error) {
	err = s.write(ctx, func(c conn) error {
		for _, user := range users {
			token := rand.Text()
			tokens = append(tokens, token)
			if err := c.exec(`INSERT INTO invitations (token_hash, user_id, class_id, trusted, expires) VALUES ($1, $2, $3, $4, $5)`,
				hash(token), user, class, by.Role == Administrator, Time{time.Now().Add(InvitationLifetime)}); err != nil {
				return err
			}
		}
		return c.exec(`DELETE FROM invitations WHERE expires <= $1`, now())
	})
	return tokens, err
}

// EndInvitation makes token worthless.
func (s *Store) EndInvitation(ctx context.Context, token string) error {
	return s.write(ctx, func(c conn) error { return c.exec(`DELETE FROM invitations WHERE token_hash = $1`, hash(token)) })
}

func endInvitations(c conn, user UserID) error {
	return c.exec(`DELETE FROM invitations WHERE user_id = $1`, user)
}

// Invitable lists the members who cannot enter a class yet. Only an administrator may invite one who has a role on the site.
func (s *Store) Invitable(ctx context.Context, class ClassID, by User) ([]User, error) {
	return all[User](s.read(ctx), `
		SELECT u.* FROM members m JOIN users u ON u.id = m.user_id
		WHERE m.class_id = $1 AND (`+unclaimed+` OR NOT `+admitted+`) AND u.login <> '' AND NOT u.disabled AND ($2 OR u.role = $3)
		ORDER BY lower(u.name), u.id`, class, by.Role == Administrator, Ordinary)
}

// Invitation returns what a token offers. One into a class ends when its user has entered that class, or has left it.
func (s *Store) Invitation(ctx context.Context, token string) (Invitation, error) {
	return invitation(s.read(ctx), token)
}

func invitation(c conn, token string) (Invitation, error) {
	return one[Invitation](c, `
		SELECT u.*, i.class_id, i.trusted FROM invitations i JOIN users u ON u.id = i.user_id
		WHERE i.token_hash = $1 AND i.expires > $2 AND NOT u.disabled AND (i.class_id = 0 OR EXISTS (
			SELECT 1 FROM members m WHERE m.class_id = i.class_id AND m.user_id = u.id AND (`+unclaimed+` OR NOT `+admitted+`)))`,
		hash(token), now())
}

// Accept uses an invitation to set a password's hash.
func (s *Store) Accept(ctx context.Context, token, passwordHash string) error {
	return s.write(ctx, func(c conn) error {
		offer, err := invitation(c, token)
		if err != nil {
			return err
		} else if !offer.SetsPassword() {
			return ErrNotFound
		}
		if err := errors.Join(unconfine(c, offer.ID), setPassword(c, offer.ID, passwordHash)); err != nil || offer.Trusted {
			return err
		}
		return c.exec(`INSERT INTO admissions (user_id, class_id) VALUES ($1, $2)`, offer.ID, offer.ClassID)
	})
}

// Admit lets a user into one more class. The caller has seen both their password and the class's link.
func (s *Store) Admit(ctx context.Context, user UserID, class ClassID) error {
	return s.write(ctx, func(c conn) error { return admit(c, user, class) })
}

// admit leaves an account that is not confined as it is.
func admit(c conn, user UserID, class ClassID) error {
	return c.exec(`
		INSERT INTO admissions (user_id, class_id) SELECT DISTINCT user_id, CAST($2 AS BIGINT) FROM admissions WHERE user_id = $1
		ON CONFLICT DO NOTHING`, user, class)
}

// unconfine takes a confined account from whoever claimed it, with its password and its sessions.
func unconfine(c conn, user UserID) error {
	err := c.mustChange(`DELETE FROM admissions WHERE user_id = $1`, user)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return errors.Join(err, setPassword(c, user, ""))
}
