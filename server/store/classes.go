package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// ClassID names a class.
type ClassID int64

// Class is a group of people who take the course together.
type Class struct {
	ID   ClassID
	Name string
	// Workshop says that guests may join by a link, for as long as JoinCode is set.
	Workshop bool
	JoinCode string
	// Zone is the time zone in which instructors type dates.
	Zone string
	// Track names the part of the course that is taught. If empty, all of it is.
	Track string
}

// Location is the class's time zone.
func (c Class) Location() *time.Location {
	if location, err := time.LoadLocation(c.Zone); err == nil {
		return location
	}
	return time.UTC
}

// Role is what a member may do in a class.
type Role string

// The roles.
const (
	Student    Role = "student"
	Assistant  Role = "assistant"
	Instructor Role = "instructor"
)

// Staff says whether the role sees everybody's work.
func (r Role) Staff() bool { return r == Assistant || r == Instructor }

// Member is a line of a roster.
type Member struct {
	UserID UserID
	Role   Role
	Name   string
	Login  string
	// StudentID and Username match the member to a row of another system's gradebook.
	StudentID string
	Username  string
	Section   string
	// Claimed says that they can sign in, and enter this class.
	Claimed bool
}

// Membership is a class with one user's role in it, which is empty if they have none.
type Membership struct {
	Class
	Role Role
}

const selectMemberships = `
	SELECT c.*, COALESCE(m.role, '') AS role FROM classes c
	LEFT JOIN members m ON m.class_id = c.id AND m.user_id = $1 AND ` + admitted

// Membership returns a class and a user's role in it.
func (s *Store) Membership(ctx context.Context, user UserID, class ClassID) (Membership, error) {
	return one[Membership](s.read(ctx), selectMemberships+` WHERE c.id = $2`, user, class)
}

// Memberships lists a user's classes, newest first. An administrator gets them all.
func (s *Store) Memberships(ctx context.Context, user User) ([]Membership, error) {
	return all[Membership](s.read(ctx), selectMemberships+` WHERE $2 OR m.role IS NOT NULL ORDER BY c.id DESC`,
		user.ID, user.Role == Administrator)
}

// AddClass makes a class with one instructor.
func (s *Store) AddClass(ctx context.Context, class Class, instructor User) (id ClassID, err error) {
	err = s.write(ctx, func(c conn) error {
		id, err = one[ClassID](c, `INSERT INTO classes (name, workshop, zone, track, join_code) VALUES ($1, $2, $3, $4, $5) RETURNING id`,
			class.Name, class.Workshop, class.Zone, class.Track, class.JoinCode)
		if err != nil {
			return err
		}
		return putMember(c, id, Member{UserID: instructor.ID, Role: Instructor, Name: instructor.Name})
	})
	return id, err
}

// SaveClass stores a class's settings.
func (s *Store) SaveClass(ctx context.Context, class Class) error {
	return s.writeOne(ctx, `UPDATE classes SET name = $1, zone = $2, track = $3, join_code = $4 WHERE id = $5`,
		class.Name, class.Zone, class.Track, class.JoinCode, class.ID)
}

const selectMembers = `
	SELECT m.user_id, m.role, m.name, m.student_id, m.username, m.section, u.login, NOT ` + unclaimed + ` AND ` + admitted + ` AS claimed
	FROM members m JOIN users u ON u.id = m.user_id WHERE m.class_id = $1`

// Members lists a class by name.
func (s *Store) Members(ctx context.Context, class ClassID) ([]Member, error) {
	members, err := all[Member](s.read(ctx), selectMembers, class)
	// With its accent apart, a letter sorts among its plain kind; the databases would put it after Z.
	keys := make(map[UserID]string, len(members))
	for _, m := range members {
		keys[m.UserID] = norm.NFD.String(strings.ToLower(m.Name))
	}
	slices.SortFunc(members, func(a, b Member) int {
		return cmp.Or(strings.Compare(keys[a.UserID], keys[b.UserID]), cmp.Compare(a.UserID, b.UserID))
	})
	return members, err
}

// Member returns one line of a roster.
func (s *Store) Member(ctx context.Context, class ClassID, user UserID) (Member, error) {
	return member(s.read(ctx), class, user)
}

func member(c conn, class ClassID, user UserID) (Member, error) {
	return one[Member](c, selectMembers+` AND m.user_id = $2`, class, user)
}

// putMember keeps the details that m leaves empty.
func putMember(c conn, class ClassID, m Member) error {
	return c.exec(`
		INSERT INTO members (class_id, user_id, role, name, student_id, username, section) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (class_id, user_id) DO UPDATE SET role = excluded.role, name = excluded.name,
			student_id = COALESCE(NULLIF(excluded.student_id, ''), members.student_id),
			username = COALESCE(NULLIF(excluded.username, ''), members.username),
			section = COALESCE(NULLIF(excluded.section, ''), members.section)`,
		class, m.UserID, m.Role, m.Name, m.StudentID, m.Username, m.Section)
}

// Enrol adds or updates members by their logins, making accounts as needed, and removes others.
// Those who leave keep their work, and have it again if they return.
func (s *Store) Enrol(ctx context.Context, by Author, members []Member, leaving []UserID) error {
	return s.write(ctx, func(c conn) error {
		for _, m := range members {
			user, err := userByLogin(c, m.Login)
			if m.UserID = user.ID; errors.Is(err, ErrNotFound) {
				m.UserID, err = addUser(c, m.Login, m.Name, Ordinary)
			}
			if err != nil {
				return err
			}
			if err := putMember(c, by.Class, m); err != nil {
				return err
			}
			if m.Role.Staff() {
				if err := by.log(c, "", m.UserID, "Given the role of %s", m.Role); err != nil {
					return err
				}
			}
		}
		for _, user := range leaving {
			if err := c.mustChange(`DELETE FROM members WHERE class_id = $1 AND user_id = $2`, by.Class, user); err != nil {
				return err
			}
			if err := by.log(c, "", user, "Removed from the class"); err != nil {
				return err
			}
		}
		instructors, err := countInstructors(c, by.Class)
		if err == nil && instructors == 0 {
			return Refusal("A class needs an instructor. Add another one first.")
		}
		return err
	})
}

func countInstructors(c conn, class ClassID) (int, error) {
	return one[int](c, `SELECT count(*) FROM members WHERE class_id = $1 AND role = $2`, class, Instructor)
}

// MaxWorkshop is the most people who can join by a link.
const MaxWorkshop = 1000

// Workshop finds the class that a link leads to.
func (s *Store) Workshop(ctx context.Context, code string) (Class, error) {
	return one[Class](s.read(ctx), `SELECT * FROM classes WHERE join_code = $1 AND join_code <> ''`, code)
}

// Join adds a user to a workshop under a nickname. User 0 becomes a new guest.
func (s *Store) Join(ctx context.Context, class ClassID, user UserID, nickname string) (UserID, error) {
	err := s.write(ctx, func(c conn) error {
		if _, err := member(c, class, user); !errors.Is(err, ErrNotFound) {
			return err // everybody has this link, so it admits nobody to a place on the roster
		}
		names, err := all[string](c, `SELECT name FROM members WHERE class_id = $1`, class)
		switch {
		case err != nil:
			return err
		case len(names) >= MaxWorkshop:
			return Refusal(fmt.Sprintf("This workshop is full: it takes %d people.", MaxWorkshop))
		case slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, nickname) }):
			return Refusal("Somebody here already goes by that nickname. Choose another.")
		case user == 0:
			if user, err = addUser(c, "", nickname, Guest); err != nil {
				return err
			}
		}
		return errors.Join(putMember(c, class, Member{UserID: user, Role: Student, Name: nickname}), admit(c, user, class))
	})
	return user, err
}
