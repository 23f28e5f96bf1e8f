package server

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"stride/server/store"
)

const sessionLifetime = 90 * 24 * time.Hour

// The keys of a request's locals.
type (
	userKey  struct{}
	nonceKey struct{}
)

func userOf(c *fiber.Ctx) store.UserID { return c.Locals(userKey{}).(store.UserID) }

// SignInURL signs in whoever opens it, for as long as this process runs.
func (s *Server) SignInURL() string {
	address := s.listener.Addr().(*net.TCPAddr)
	host := s.hostName
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port)) + "/sign-in?token=" + s.signInToken
}

// OnLoopback says whether only this machine can reach the server.
func (s *Server) OnLoopback() bool { return s.listener.Addr().(*net.TCPAddr).IP.IsLoopback() }

func securityHeaders(c *fiber.Ctx) error {
	nonce := rand.Text()
	c.Locals(nonceKey{}, nonce)
	c.Set(fiber.HeaderContentSecurityPolicy, "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-"+nonce+"'; "+
		"img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderReferrerPolicy, "same-origin")
	c.Set(fiber.HeaderCrossOriginResourcePolicy, "same-origin")
	c.Set("Cross-Origin-Opener-Policy", "same-origin")
	c.Set(fiber.HeaderCacheControl, "no-store")
	return c.Next()
}

// checkHost defeats DNS rebinding, which needs a name that the attacker controls: a bare address cannot be rebound.
func (s *Server) checkHost(c *fiber.Ctx) error {
	// Fiber's Hostname would believe X-Forwarded-Host, which a page can set.
	name := (&url.URL{Host: string(c.Request().Host())}).Hostname()
	_, err := netip.ParseAddr(name)
	if err != nil && !strings.EqualFold(name, "localhost") && !strings.EqualFold(name, s.hostName) {
		return fiber.NewError(fiber.StatusMisdirectedRequest,
			"Stride answers only to localhost, to an IP address, and to the host name that --addr gave it.")
	}
	return c.Next()
}

// checkOrigin refuses changes asked for by another origin. The cookie's SameSite
// is not enough, since another port of the same host counts as the same site.
func checkOrigin(c *fiber.Ctx) error {
	request := &http.Request{
		Method: c.Method(),
		Host:   string(c.Request().Host()),
		URL:    &url.URL{Path: c.Path()},
		Header: http.Header{"Origin": {c.Get("Origin")}, "Sec-Fetch-Site": {c.Get("Sec-Fetch-Site")}},
	}
	if new(http.CrossOriginProtection).Check(request) != nil {
		return fiber.NewError(fiber.StatusForbidden, "This request came from another site, and was refused.")
	}
	return c.Next()
}

// cookieName differs between data folders, since the servers of one host share their cookies.
func (s *Server) cookieName() string { return "stride-" + s.store.SiteID() }

func (s *Server) setSessionCookie(c *fiber.Ctx, token string, expires time.Time) {
	c.Cookie(&fiber.Cookie{
		Name: s.cookieName(), Value: token, Path: "/", Expires: expires,
		HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode, Secure: c.Secure(),
	})
}

func (s *Server) signIn(c *fiber.Ctx) error {
	if _, err := s.store.SessionUser(c.UserContext(), c.Cookies(s.cookieName())); err == nil {
		return c.Redirect("/", fiber.StatusSeeOther)
	}
	if subtle.ConstantTimeCompare([]byte(c.Query("token")), []byte(s.signInToken)) != 1 {
		return fiber.NewError(fiber.StatusUnauthorized,
			"This link is incomplete, or from an earlier start. Open the one that stride serve printed last.")
	}
	expires := time.Now().Add(sessionLifetime)
	token, err := s.store.StartSession(c.UserContext(), store.Owner, expires)
	if err != nil {
		return err
	}
	s.setSessionCookie(c, token, expires)
	return c.Redirect("/", fiber.StatusSeeOther)
}

func (s *Server) signOut(c *fiber.Ctx) error {
	if err := s.store.EndSession(c.UserContext(), c.Cookies(s.cookieName())); err != nil {
		return err
	}
	s.setSessionCookie(c, "", time.Unix(0, 0))
	return c.Redirect("/", fiber.StatusSeeOther)
}

func (s *Server) requireSession(c *fiber.Ctx) error {
	user, err := s.store.SessionUser(c.UserContext(), c.Cookies(s.cookieName()))
	if errors.Is(err, store.ErrNoSession) {
		return fiber.NewError(fiber.StatusUnauthorized, "To sign in, open the link that stride serve printed when it started.")
	} else if err != nil {
		return err
	}
	c.Locals(userKey{}, user)
	return c.Next()
}
