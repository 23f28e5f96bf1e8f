package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

// UserID names a user.
type UserID int64

// FirstAdministrator exists from the start. The printed link signs them in.
const FirstAdministrator UserID = 1

// SiteRole is what a user may do outside any class.
type SiteRole string

// The site roles.
const (
	Administrator SiteRole = "administrator"
	// Teacher may start classes.
	Teacher  SiteRole = "teacher"
	Ordinary SiteRole = "ordinary"
	// Guest came by a workshop's link, and has only a nickname.
	Guest SiteRole = "guest"
)

// User is an account.
type User struct {
	ID UserID
	// Login is an e-mail address or a user name, in lower case.
	Login string
	Name  string
	Role  SiteRole
	// Password is a hash, and Subject names the user at the OpenID provider. Either may be empty.
	Password string
	Subject  string
	Disabled bool
}

// Claimed says that the account's owner has a way of signing in.
func (u User) Claimed() bool { return u.Password != "" || u.Subject != "" }

// Handle is what names the user best: a guest has no login.
func (u User) Handle() string { return cmp.Or(u.Login, u.Name) }

// Teaches says that the user may start classes.
func (u User) Teaches() bool { return u.Role == Teacher || u.Role == Administrator }

// NormalLogin is the form in which logins are stored and compared.
func NormalLogin(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// User returns one account.
func (s *Store) User(ctx context.Context, id UserID) (User, error) {
	return one[User](s.read(ctx), `SELECT * FROM users WHERE id = $1`, id)
}

// UserByLogin finds an account by what its owner types.
func (s *Store) UserByLogin(ctx context.Context, login string) (User, error) {
	return userByLogin(s.read(ctx), login)
}

func userByLogin(c conn, login string) (User, error) {
	return one[User](c, `SELECT * FROM users WHERE login = $1 AND login <> ''`, NormalLogin(login))
}

// Users lists those who may start classes, or, given a text, accounts whose name or login holds it, guests' too.
func (s *Store) Users(ctx context.Context, text string) ([]User, error) {
	const byName = ` ORDER BY lower(name), id`
	if text == "" {
		return all[User](s.read(ctx), `SELECT * FROM users WHERE role IN ($1, $2)`+byName, Administrator, Teacher)
	}
	// The databases fold only ASCII letters alike.
	users, err := all[User](s.read(ctx), `SELECT * FROM users WHERE role <> $1 OR NOT disabled`+byName, Guest)
	text = strings.ToLower(text)
	users = slices.DeleteFunc(users, func(u User) bool { return !strings.Contains(strings.ToLower(u.Name+" "+u.Login), text) })
	return users[:min(len(users), 100)], err
}

// AddUser makes an account that nobody has claimed yet.
func (s *Store) AddUser(ctx context.Context, login, name string, role SiteRole) (id UserID, err error) {
	err = s.write(ctx, func(c conn) error {
		if err := requireFreeLogin(c, login, 0); err != nil {
			return err
		}
		id, err = addUser(c, login, name, role)
		return err
	})
	return id, err
}

func addUser(c conn, login, name string, role SiteRole) (UserID, error) {
	return one[UserID](c, `INSERT INTO users (login, name, role) VALUES ($1, $2, $3) RETURNING id`, NormalLogin(login), name, role)
}

func requireFreeLogin(c conn, login string, owner UserID) error {
	other, err := optional(userByLogin(c, login))
	if other.ID != 0 && other.ID != owner {
		return Refusal("Another account already signs in as " + other.Login + ".")
	}
	return err
}

// Rename changes what a user is called and signs in as. Rosters keep their own names for students.
func (s *Store) Rename(ctx context.Context, id UserID, login, name string) error {
	return s.write(ctx, func(c conn) error {
		if err := requireFreeLogin(c, login, id); err != nil {
			return err
		}
		if err := c.exec(`UPDATE members SET name = $1 WHERE user_id = $2 AND role <> $3`, name, id, Student); err != nil {
			return err
		}
		return c.mustChange(`UPDATE users SET login = $1, name = $2 WHERE id = $3`, NormalLogin(login), name, id)
	})
}

// SetStanding changes a user's role, and whether they may sign in. It ends their invitations, whose
// maker may not have had that role; a rise also ends a password that an instructor's link has set.
func (s *Store) SetStanding(ctx context.Context, id UserID, role SiteRole, disabled bool) error {
	if id == FirstAdministrator && (role != Administrator || disabled) {
		return Refusal("The first administrator stays one, so that the server can always be recovered.")
	}
	return s.write(ctx, func(c conn) error {
		err := errors.Join(
			c.mustChange(`UPDATE users SET role = $1, disabled = $2 WHERE id = $3 AND role <> $4`, role, disabled, id, Guest),
			endInvitations(c, id))
		if err != nil || role == Ordinary {
			return err
		}
		return unconfine(c, id)
	})
}

// SetPassword stores a hash, and ends the user's sessions and their links to a new password.
func (s *Store) SetPassword(ctx context.Context, id UserID, hash string) error {
	return s.write(ctx, func(c conn) error { return setPassword(c, id, hash) })
}

func setPassword(c conn, id UserID, hash string) error {
	return errors.Join(
		c.mustChange(`UPDATE users SET password = $1 WHERE id = $2`, hash, id),
		c.exec(`DELETE FROM sessions WHERE user_id = $1`, id),
		c.exec(`DELETE FROM invitations WHERE user_id = $1 AND class_id = 0`, id))
}

// UserBySubject finds whom an OpenID provider vouches for. At their first visit it ties the subject to
// the account with that login; from then on only the subject counts, since addresses are given out again.
func (s *Store) UserBySubject(ctx context.Context, subject, login string) (user User, err error) {
	err = s.write(ctx, func(c conn) error {
		if user, err = one[User](c, `SELECT * FROM users WHERE subject = $1 AND subject <> ''`, subject); !errors.Is(err, ErrNotFound) {
			return err
		}
		if user, err = userByLogin(c, login); err != nil {
			return err
		}
		return errors.Join(
			c.mustChange(`UPDATE users SET subject = $1 WHERE id = $2 AND subject = ''`, subject, user.ID),
			endInvitations(c, user.ID), unconfine(c, user.ID))
	})
	return user, err
}
