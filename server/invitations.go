package server

import (
	"errors"

	"github.com/gofiber/fiber/v2"

	"stride/server/store"
	"stride/web"
)

func (s *Server) invitation(r *request) (store.Invitation, error) {
	offer, err := s.store.Invitation(r.ctx, r.Params("token"))
	if errors.Is(err, store.ErrNotFound) {
		err = fiber.NewError(fiber.StatusNotFound, "This invitation has been used, or has run out. Sign in, or ask for a new one.")
	}
	return offer, err
}

func (s *Server) showInvitation(r *request) error {
	offer, err := s.invitation(r)
	if err != nil {
		return err
	}
	title := "Enter another class"
	if offer.SetsPassword() {
		title = "Choose a password"
	}
	return r.show(web.Invitation{Frame: r.frame("", title), For: offer})
}

func (s *Server) acceptInvitation(r *request) error {
	offer, err := s.invitation(r)
	if err != nil {
		return err
	} else if !offer.SetsPassword() {
		return s.enterAnotherClass(r, offer)
	}
	hash, err := s.newPassword(r)
	if err != nil {
		return err
	}
	if err := s.store.Accept(r.ctx, r.Params("token"), hash); err != nil {
		return err
	}
	return s.enter(r, offer.ID, "/", "Welcome. From now on, sign in as "+offer.Login+".")
}

// enterAnotherClass asks for the password, so that the maker of this link gains no more than the maker of the first.
func (s *Server) enterAnotherClass(r *request, offer store.Invitation) error {
	if right, err := s.guess(r, offer.Login, offer.Password, r.FormValue("password")); err != nil {
		return err
	} else if !right {
		return forbidden("That is not this account's password. An administrator can send you a link to choose a new one.")
	}
	if err := s.store.Admit(r.ctx, offer.ID, offer.ClassID); err != nil {
		return err
	}
	return s.enter(r, offer.ID, classURL(offer.ClassID), "")
}
