package web

import (
	"stride/lessons"
	"stride/server/spreadsheet"
	"stride/server/store"
)

// SignIn is the form for a login and a password. Fresh says that the first administrator has neither yet.
type SignIn struct {
	Frame
	Next          string
	OpenID, Fresh bool
}

// Invitation is where somebody chooses their password, or gives it to enter another class.
type Invitation struct {
	Frame
	For store.Invitation
}

// Join is where somebody chooses their nickname for a workshop.
type Join struct{ Frame }

// Account is the reader's own.
type Account struct{ Frame }

// People is the administrators' list of accounts.
type People struct {
	Frame
	Query string
	Users []store.User
}

// Person is where an administrator exports or deletes an account.
type Person struct {
	Frame
	Account   store.User
	Classes   []store.Membership
	Deletable bool
}

// Classes lists the reader's classes.
type Classes struct {
	Frame
	Classes []store.Membership
	Fields  ClassFields
}

// ClassFields are the part of a form that describes a class.
type ClassFields struct {
	Class  store.Class
	Tracks []lessons.Track
}

// Settings changes a class.
type Settings struct {
	Frame
	Fields   ClassFields
	JoinLink string
}

// Roster lists a class's members. Invitable counts those for whom the reader can make links.
type Roster struct {
	Frame
	// Members are those of the Size who match Query, or the first of them if there are More.
	Members   []store.Member
	Size      int
	Query     string
	More      bool
	Invitable int
	JoinLink  string
	OpenID    bool
}

// Carried is a file that a preview hands on to its form, so that the server keeps nothing in between.
type Carried struct{ Name, Data string }

// RosterPreview says what importing a file would do.
type RosterPreview struct {
	Frame
	File         Carried
	New, Changed []store.Member
	Same         int
	// Absent are the students whom the file does not list.
	Absent   []store.Member
	Problems []spreadsheet.Problem
}

// Invitations has a name, a login and a link in each row.
type Invitations struct {
	Frame
	Rows [][]string
	CSV  []byte
}
