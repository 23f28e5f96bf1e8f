package server

import (
	"net/url"

	"stride/server/store"
	"stride/web"
)

func (s *Server) showAccount(r *request) error {
	return r.show(web.Account{Frame: r.frame("", "Your account")})
}

// saveAccount lets only an administrator choose their login: anybody else could take that of somebody yet to be enrolled.
func (s *Server) saveAccount(r *request) error {
	if r.user.Role == store.Guest {
		return forbidden("A guest has no account to change.")
	}
	f, login, name := r.form(), r.user.Login, r.user.Name
	if r.user.Teaches() {
		name = f.need("name", f.line)
	}
	if r.user.Role == store.Administrator {
		login = f.login()
	}
	if f.err != nil {
		return f.err
	}
	hash, err := s.changedPassword(r)
	if err != nil {
		return err
	}
	if err := s.store.Rename(r.ctx, r.user.ID, login, name); err != nil {
		return err
	}
	if hash == "" {
		return r.done("/account", "Saved.")
	}
	if err := s.store.SetPassword(r.ctx, r.user.ID, hash); err != nil {
		return err
	}
	return s.enter(r, r.user.ID, "/account", "Your password is set, and other browsers are signed out.")
}

// changedPassword returns the hash of a new password, or "" if none was typed.
func (s *Server) changedPassword(r *request) (string, error) {
	switch {
	case r.FormValue("password") == "":
		return "", nil
	case r.user.Password == "" && r.user.Subject != "":
		// A password would outlive their leaving the institution.
		return "", forbidden("You sign in through your institution, and need no password here.")
	case r.user.Password != "":
		if right, err := s.guess(r, r.user.Login, r.user.Password, r.FormValue("current-password")); err != nil {
			return "", err
		} else if !right {
			return "", forbidden("That is not your present password.")
		}
	}
	return s.newPassword(r)
}

func (s *Server) showPeople(r *request) error {
	users, err := s.store.Users(r.ctx, r.Query("q"))
	if err != nil {
		return err
	}
	return r.show(web.People{Frame: r.frame("", "People"), Query: r.Query("q"), Users: users})
}

func siteRole(f *form) store.SiteRole {
	return choice(f, "role", store.Ordinary, store.Teacher, store.Administrator)
}

func (s *Server) addPerson(r *request) error {
	f := r.form()
	login, name, role := f.login(), f.need("name", f.line), siteRole(f)
	if f.err != nil {
		return f.err
	}
	if _, err := s.store.AddUser(r.ctx, login, name, role); err != nil {
		return err
	}
	return r.done("/people?q="+url.QueryEscape(login), "The account is made. Give its owner an invitation link, unless they sign in through your institution.")
}

func (s *Server) savePerson(r *request) error {
	f, id := r.form(), store.UserID(r.id("user"))
	role := siteRole(f)
	if f.err != nil {
		return f.err
	}
	if err := s.store.SetStanding(r.ctx, id, role, f.flag("disabled")); err != nil {
		return err
	}
	user, err := s.store.User(r.ctx, id)
	if err != nil {
		return err
	}
	flash := "Saved."
	if !user.Claimed() && user.Login != "" {
		flash += " This account has no password now. Give its owner a new invitation link, unless they sign in through your institution."
	}
	return r.done("/people?q="+url.QueryEscape(f.line("q")), flash)
}

// person finds the account that a request's address names.
func (s *Server) person(r *request) (store.User, error) {
	return s.store.User(r.ctx, store.UserID(r.id("user")))
}

func (s *Server) invitePerson(r *request) error {
	user, err := s.person(r)
	if err != nil {
		return err
	} else if user.Login == "" {
		return invalid("This account has no login yet.")
	}
	return s.showInvitations(r, []store.User{user})
}
