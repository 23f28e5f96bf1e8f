package server

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"

	"stride/server/store"
)

// The keys of a request's locals.
type (
	requestKey struct{}
	nonceKey   struct{}
	routeKey   struct{}
)

func (s *Server) securityHeaders(c *fiber.Ctx) error {
	nonce := rand.Text()
	c.Locals(nonceKey{}, nonce)
	c.Set(fiber.HeaderContentSecurityPolicy, "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-"+nonce+"'; "+
		"img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderReferrerPolicy, "same-origin")
	c.Set(fiber.HeaderCrossOriginResourcePolicy, "same-origin")
	c.Set("Cross-Origin-Opener-Policy", "same-origin")
	c.Set(fiber.HeaderCacheControl, "no-store")
	if s.address.Scheme == "https" {
		c.Set(fiber.HeaderStrictTransportSecurity, "max-age=15552000")
	}
	// A compressed body would be inflated without a bound.
	if c.Get(fiber.HeaderContentEncoding) != "" {
		return fiber.NewError(fiber.StatusUnsupportedMediaType, "Send the request without compression.")
	}
	return c.Next()
}

// checkHost defeats DNS rebinding, which needs a name that the attacker controls: a bare address cannot be rebound.
func (s *Server) checkHost(c *fiber.Ctx) error {
	// Fiber's Hostname would believe X-Forwarded-Host, which a page can set.
	name := (&url.URL{Host: string(c.Request().Host())}).Hostname()
	_, err := netip.ParseAddr(name)
	if err != nil && !strings.EqualFold(name, "localhost") && !strings.EqualFold(name, s.address.Hostname()) {
		return fiber.NewError(fiber.StatusMisdirectedRequest,
			"Stride answers only to localhost, to an IP address, and to the host name that --url or --addr gave it.")
	}
	return c.Next()
}

// checkOrigin refuses changes asked for by another origin. The cookie's SameSite
// is not enough, since another port of the same host counts as the same site.
func (s *Server) checkOrigin(c *fiber.Ctx) error {
	request := &http.Request{
		Method: c.Method(),
		Host:   string(c.Request().Host()),
		URL:    &url.URL{Path: c.Path()},
		Header: http.Header{"Origin": {c.Get("Origin")}, "Sec-Fetch-Site": {c.Get("Sec-Fetch-Site")}},
	}
	if s.origins.Check(request) != nil {
		return fiber.NewError(fiber.StatusForbidden, "This request came from another site, and was refused.")
	}
	return c.Next()
}

// guarded finds out who is asking, and lets only those whom the route names reach its handler.
func (s *Server) guarded(route route) fiber.Handler {
	return func(c *fiber.Ctx) (err error) {
		c.Locals(routeKey{}, route.pattern)
		r := s.newRequest(c)
		if token := r.cookie(sessionCookie); token != "" {
			if r.user, err = s.store.SessionUser(r.ctx, token); err == nil {
				r.csrf = csrfToken(token)
			} else if !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
		if route.access != anybody {
			if err := s.admit(r, route.access); err != nil {
				return err
			}
		}
		return route.handle(r)
	}
}

// csrfToken can be worked out only from the session's token, and does not give that away.
func csrfToken(session string) string {
	sum := sha256.Sum256([]byte("csrf " + session))
	return hex.EncodeToString(sum[:16])
}

func equalSecrets(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (s *Server) admit(r *request, need access) error {
	if r.user.ID == 0 {
		return fiber.NewError(fiber.StatusUnauthorized, "You are signed out. Sign in again in another tab, and reload this one.")
	}
	if r.Method() != fiber.MethodGet && !equalSecrets(r.Get("X-CSRF-Token"), r.csrf) && !equalSecrets(r.FormValue("csrf"), r.csrf) {
		return fiber.NewError(fiber.StatusForbidden, "This page is from an earlier sign-in. Reload it: what you have typed in its editors will be back.")
	}
	if need >= members {
		if err := s.enterClass(r, store.ClassID(r.id("class"))); err != nil {
			return err
		}
	}
	admitted := map[access]bool{
		signedIn:       true,
		teachers:       r.user.Teaches(),
		administrators: r.user.Role == store.Administrator,
		members:        r.class.Role != "",
		staff:          r.class.Role.Staff(),
		instructors:    r.class.Role == store.Instructor,
	}
	if !admitted[need] {
		return fiber.NewError(fiber.StatusForbidden, "Your role does not allow this.")
	}
	return nil
}

// enterClass tells an outsider nothing, not even that the class exists.
func (s *Server) enterClass(r *request, id store.ClassID) error {
	class, err := s.store.Membership(r.ctx, r.user.ID, id)
	if r.user.Role == store.Administrator {
		class.Role = store.Instructor
	}
	if err != nil {
		return err
	} else if class.Role == "" {
		return notFound()
	}
	if r.class = class; class.Role.Staff() && r.cookie(studentViewCookie) == fmt.Sprint(id) {
		r.class.Role, r.studentView = store.Student, true
	}
	return r.scheduleFor(r.user.ID)
}
