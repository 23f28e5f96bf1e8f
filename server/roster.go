package server

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"stride/server/spreadsheet"
	"stride/server/store"
	"stride/web"
)

// mostMembers bounds the list, unless all are asked for.
const mostMembers = 200

func (s *Server) showRoster(r *request) (err error) {
	page := web.Roster{Frame: r.frame("roster", "Roster"), JoinLink: r.joinLink(), OpenID: s.openID != nil}
	if page.Members, err = s.store.Members(r.ctx, r.class.ID); err != nil {
		return err
	}
	page.Size, page.Query = len(page.Members), r.Query("q")
	page.Members = slices.DeleteFunc(page.Members, func(m store.Member) bool {
		return page.Query != "" && !strings.Contains(strings.ToLower(fmt.Sprintln(m.Name, m.Login, m.StudentID, m.Section, m.Role)), strings.ToLower(page.Query))
	})
	if len(page.Members) > mostMembers && r.Query("all") == "" {
		page.Members, page.More = page.Members[:mostMembers], true
	}
	invitable, err := s.store.Invitable(r.ctx, r.class.ID, r.user)
	if page.Invitable = len(invitable); err != nil {
		return err
	}
	return r.show(page)
}

// table reads a spreadsheet: as it was chosen, or as a preview carried it over.
func (r *request) table() (*spreadsheet.Table, web.Carried, error) {
	name := r.FormValue("file-name")
	data, err := base64.RawURLEncoding.DecodeString(r.FormValue("carried"))
	if len(data) == 0 || err != nil {
		if name, data, err = r.upload(); err != nil {
			return nil, web.Carried{}, err
		}
	}
	table, err := spreadsheet.Read(data)
	if err != nil {
		return nil, web.Carried{}, unreadable(name, err)
	}
	return table, web.Carried{Name: name, Data: base64.RawURLEncoding.EncodeToString(data)}, nil
}

func unreadable(name string, cause error) error {
	return invalid("%s cannot be read: %v.", name, cause)
}

// planRoster compares a file with the class.
func (s *Server) planRoster(r *request) (plan web.RosterPreview, err error) {
	table, carried, err := r.table()
	if err != nil {
		return plan, err
	}
	people, problems, err := table.Roster()
	if err != nil {
		return plan, unreadable(carried.Name, err)
	}
	members, err := s.store.Members(r.ctx, r.class.ID)
	plan.File, plan.Problems = carried, problems
	unlisted := map[string]store.Member{}
	for _, member := range members {
		unlisted[member.Login] = member
	}
	for _, p := range people {
		old, known := unlisted[p.Login]
		delete(unlisted, p.Login)
		if known && p.Name == p.Login {
			p.Name = old.Name
		}
		member := old
		member.Login, member.Name, member.Role = p.Login, p.Name, cmp.Or(store.Role(p.Role), old.Role, store.Student)
		member.StudentID, member.Username = cmp.Or(p.StudentID, old.StudentID), cmp.Or(p.Username, old.Username)
		switch member.Section = cmp.Or(p.Section, old.Section); {
		case !known:
			plan.New = append(plan.New, member)
		case member != old:
			plan.Changed = append(plan.Changed, member)
		default:
			plan.Same++
		}
	}
	plan.Absent = slices.DeleteFunc(members, func(m store.Member) bool {
		_, absent := unlisted[m.Login]
		return !absent || m.Role != store.Student || m.Login == ""
	})
	return plan, err
}

func (s *Server) previewRoster(r *request) error {
	plan, err := s.planRoster(r)
	if err != nil {
		return err
	}
	plan.Frame = r.frame("roster", "Before you import")
	return r.show(plan)
}

func (s *Server) importRoster(r *request) error {
	plan, err := s.planRoster(r)
	if err != nil {
		return err
	}
	var leaving []store.UserID
	// Somebody may seem absent only because their row has a fault.
	if r.form().flag("remove") && plan.Problems == nil {
		for _, member := range plan.Absent {
			leaving = append(leaving, member.UserID)
		}
	}
	if err := s.store.Enrol(r.ctx, r.author(), slices.Concat(plan.New, plan.Changed), leaving); err != nil {
		return err
	}
	return r.done(r.url("roster"), fmt.Sprintf("Imported: %d added, %d changed, %d removed, %d left out.",
		len(plan.New), len(plan.Changed), len(leaving), len(plan.Problems)))
}

func (s *Server) addMember(r *request) error {
	f := r.form()
	member := store.Member{
		Login: f.login(), Name: f.need("name", f.line), StudentID: f.line("student-id"),
		Role: choice(f, "role", store.Student, store.Assistant, store.Instructor),
	}
	if f.err != nil {
		return f.err
	}
	if err := s.store.Enrol(r.ctx, r.author(), []store.Member{member}, nil); err != nil {
		return err
	}
	return r.done(r.url("roster"), member.Name+" is on the roster.")
}

func (s *Server) removeMember(r *request) error {
	leaver := store.UserID(r.id("user"))
	if err := s.store.Enrol(r.ctx, r.author(), nil, []store.UserID{leaver}); err != nil {
		return err
	} else if leaver == r.user.ID {
		return r.done("/classes", "You have left the class.")
	}
	return r.done(r.url("roster"), "Removed. Their work is kept, and comes back if you add them again.")
}

func (s *Server) inviteMembers(r *request) error {
	users, err := s.store.Invitable(r.ctx, r.class.ID, r.user)
	if err != nil {
		return err
	}
	return s.showInvitations(r, users)
}

// showInvitations makes links, which cannot be shown again: only their hashes are kept. Outside a class, they replace any password.
func (s *Server) showInvitations(r *request, users []store.User) error {
	var ids []store.UserID
	for _, user := range users {
		ids = append(ids, user.ID)
	}
	tokens, err := s.store.Invite(r.ctx, r.user, r.class.ID, ids...)
	if err != nil {
		return err
	}
	page := web.Invitations{Frame: r.frame("roster", "Invitation links")}
	rows := [][]string{{"Name", "Login", "Link"}}
	for i, user := range users {
		rows = append(rows, []string{user.Name, user.Login, r.absolute("/invitations/" + tokens[i])})
	}
	page.Rows, page.CSV = rows[1:], spreadsheet.Write(rows)
	return r.show(page)
}
