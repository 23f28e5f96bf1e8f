package server

import (
	"errors"
	"strings"

	"stride/server/store"
	"stride/web"
)

func (s *Server) showPerson(r *request) error {
	user, err := s.person(r)
	if err != nil {
		return err
	}
	page := web.Person{Frame: r.frame("", user.Name), Account: user, Deletable: user.ID != r.user.ID && user.ID != store.FirstAdministrator}
	if page.Classes, err = s.store.Memberships(r.ctx, store.User{ID: user.ID}); err != nil {
		return err
	}
	return r.show(page)
}

// confirm requires that the name of what is to be deleted has been typed.
func (r *request) confirm(name string) error {
	if !strings.EqualFold(r.form().line("confirmation"), strings.Join(strings.Fields(name), " ")) {
		return invalid("Nothing was deleted. To confirm, type %s.", name)
	}
	return nil
}

func (s *Server) deletePerson(r *request) error {
	user, err := s.person(r)
	if err == nil {
		err = r.confirm(user.Handle())
	}
	if err != nil {
		return err
	}
	return s.deleted(r, "account", int64(user.ID), "/people", s.store.DeleteUser(r.ctx, r.user.ID, user.ID))
}

func (s *Server) deleteClass(r *request) error {
	id := parseID(r.FormValue("class"))
	if id < 0 {
		return invalid("Name a class.")
	}
	class, err := s.store.Membership(r.ctx, r.user.ID, store.ClassID(id))
	if err == nil {
		err = r.confirm(class.Name)
	}
	if err != nil {
		return err
	}
	return s.deleted(r, "class", id, "/classes", s.store.DeleteClass(r.ctx, class.ID))
}

// deleted reports the outcome of a deletion.
func (s *Server) deleted(r *request, what string, id int64, next string, err error) error {
	flash := "The " + what + " is deleted. Backups that were made before now still hold it."
	if errors.Is(err, store.ErrNotScrubbed) {
		s.logFor(r.Ctx).Error("scrubbing after a deletion", "error", err)
		flash += " So may the database's file, until the next deletion: the server's log has the cause."
	} else if err != nil {
		return err
	}
	s.logFor(r.Ctx).Info("deleted", what, id)
	return r.done(next, flash)
}
