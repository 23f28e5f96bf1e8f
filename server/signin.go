package server

import (
	"errors"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"

	"stride/server/auth"
	"stride/server/store"
	"stride/web"
)

const sessionLifetime = 30 * 24 * time.Hour

func forbidden(message string) error { return fiber.NewError(fiber.StatusForbidden, message) }

// enter starts a session in place of any that the browser had.
func (s *Server) enter(r *request, user store.UserID, next, flash string) error {
	if r.user.ID != 0 {
		if err := s.store.EndSession(r.ctx, r.cookie(sessionCookie)); err != nil {
			return err
		}
	}
	token, err := s.store.StartSession(r.ctx, user, time.Now().Add(sessionLifetime))
	if err != nil {
		return err
	}
	r.setCookie(sessionCookie, token, sessionLifetime)
	return r.done(localAddress(next), flash)
}

// localAddress keeps a redirection on this site.
func localAddress(next string) string {
	if _, err := url.ParseRequestURI(next); err != nil || next[0] != '/' || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return next
}

// start takes the link that a server printed, which is an invitation to the first administrator and so works on any server.
func (s *Server) start(r *request) error {
	offer, err := s.store.Invitation(r.ctx, r.Query("token"))
	live := err == nil && offer.ID == store.FirstAdministrator && offer.ClassID == 0
	switch {
	case live && offer.Claimed():
		return r.done("/invitations/"+r.Query("token"), "")
	case live:
		return s.enter(r, offer.ID, "/", "")
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return err
	case r.user.ID != 0:
		return r.done("/", "")
	}
	return forbidden("This link is incomplete, is from an earlier start or over two weeks old, or ended when the administrator chose a password.")
}

func (s *Server) showSignIn(r *request) error {
	first, err := s.store.User(r.ctx, store.FirstAdministrator)
	if err != nil {
		return err
	}
	return r.show(web.SignIn{Frame: r.frame("", "Sign in"), Next: localAddress(r.Query("next")), OpenID: s.openID != nil, Fresh: !first.Claimed()})
}

// guess takes a turn before the password is looked at, so that parallel guesses cannot slip past the limit.
func (s *Server) guess(r *request, login, hash, password string) (bool, error) {
	here := login + " " + r.clientAddress()
	if err := s.countGuess(r, login, here); err != nil {
		return false, err
	}
	if len(password) > utf8.UTFMax*auth.MaxPassword || !s.hasher.Matches(hash, password) {
		return false, nil
	}
	return true, s.store.RestoreTurns(r.ctx, guessLimit, here)
}

// countGuess lets one guess at a time wait for the store, so that a stranger's flood of them cannot hold up saves.
func (s *Server) countGuess(r *request, login, here string) error {
	s.guessing.Lock()
	defer s.guessing.Unlock()
	const what = "wrong passwords for this account"
	if err := r.takeFor(here, guessLimit, what); err != nil {
		return err
	}
	return r.takeFor(login, guessAnywhereLimit, what)
}

func (s *Server) signIn(r *request) error {
	f := r.form()
	login := store.NormalLogin(f.login())
	if f.err != nil {
		return f.err
	}
	user, err := s.store.UserByLogin(r.ctx, login)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if right, err := s.guess(r, login, user.Password, r.FormValue("password")); err != nil {
		return err
	} else if !right || user.Disabled {
		return forbidden("That login and password do not match. An administrator can send you a link to choose a new password.")
	}
	return s.enter(r, user.ID, r.FormValue("next"), "")
}

func (s *Server) signOut(r *request) error {
	if err := s.store.EndSession(r.ctx, r.cookie(sessionCookie)); err != nil {
		return err
	}
	r.setCookie(sessionCookie, "", 0)
	return r.done("/sign-in", "You are signed out.")
}

func (s *Server) newPassword(r *request) (hash string, err error) {
	password := r.FormValue("password")
	if length := utf8.RuneCountInString(password); length < auth.MinPassword || length > auth.MaxPassword {
		return "", invalid("Choose a password of %d to %d characters. A few unrelated words make a good one.", auth.MinPassword, auth.MaxPassword)
	}
	return s.hasher.Hash(password), nil
}

const (
	openIDCallback = "/oidc/callback"
	openIDPatience = 15 * time.Minute
)

func (s *Server) providerFailed(err error) error {
	s.config.Log.Error("signing in by OpenID Connect", "error", err)
	return fiber.NewError(fiber.StatusBadGateway, "Your institution's sign-in did not answer as it should. Try again; the server's log has the cause.")
}

func (s *Server) startOpenID(r *request) error {
	if s.openID == nil {
		return notFound()
	}
	address, secret, err := s.openID.Begin(r.ctx, r.absolute(openIDCallback))
	if err != nil {
		return s.providerFailed(err)
	}
	r.setCookie(openIDCookie, secret, openIDPatience)
	r.setCookie(nextCookie, localAddress(r.Query("next")), openIDPatience)
	return r.Redirect(address, fiber.StatusSeeOther)
}

func (s *Server) finishOpenID(r *request) error {
	if s.openID == nil {
		return notFound()
	}
	secret := r.cookie(openIDCookie)
	if r.setCookie(openIDCookie, "", 0); r.Query("error") != "" {
		return forbidden("Your institution did not sign you in.")
	}
	identity, err := s.openID.Finish(r.ctx, r.absolute(openIDCallback), secret, r.Query("state"), r.Query("code"))
	if errors.Is(err, auth.ErrForeignReply) {
		return forbidden("This sign-in began in another browser, or too long ago. Begin again.")
	} else if err != nil {
		return s.providerFailed(err)
	}
	user, err := s.store.UserBySubject(r.ctx, identity.Subject, identity.Login)
	switch {
	case errors.Is(err, store.ErrNotFound) && identity.Login == "":
		return forbidden("Your institution did not confirm your " + s.config.OpenID.Claim + ", so Stride cannot find you on a roster.")
	case errors.Is(err, store.ErrNotFound) || user.Disabled:
		return forbidden("No account is open for " + identity.Login + ". Ask your instructor to put that on the roster.")
	case err != nil:
		return err
	}
	return s.enter(r, user.ID, r.cookie(nextCookie), "")
}
