package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"stride/runtime/protocol"
	"stride/server/course"
	"stride/server/store"
)

// request is an exchange that has passed the guard.
type request struct {
	*fiber.Ctx
	server *Server
	ctx    context.Context
	course *course.State
	// received is when the whole request had arrived.
	received time.Time

	// user has ID 0 if nobody is signed in.
	user store.User
	csrf string

	// The rest is for routes within a class.
	class store.Membership
	// schedule has only the reader's own extensions, until scheduleFor replaces it.
	schedule    store.Schedule
	studentView bool
}

func (s *Server) newRequest(c *fiber.Ctx) *request {
	r := &request{Ctx: c, server: s, ctx: c.UserContext(), course: s.course.State(), received: time.Now()}
	c.Locals(requestKey{}, r)
	return r
}

// id reads a number in the address. Anything else becomes -1, which names nothing.
func (r *request) id(param string) int64 { return parseID(r.Params(param)) }

func parseID(text string) int64 {
	if id, err := strconv.ParseInt(text, 10, 64); err == nil && id > 0 {
		return id
	}
	return -1
}

func classURL(class store.ClassID) string { return fmt.Sprint("/classes/", class) }

// url is the address of something in the request's class.
func (r *request) url(format string, args ...any) string {
	return classURL(r.class.ID) + "/" + fmt.Sprintf(format, args...)
}

// absolute makes a link that can be handed to somebody else.
func (r *request) absolute(path string) string {
	if r.server.config.PublicURL != "" {
		return r.server.URL() + path
	}
	return "http://" + string(r.Request().Host()) + path
}

// clientAddress is the one that a proxy has added last, if there is a proxy. It can be forged where there is none.
func (r *request) clientAddress() string {
	// Some proxies add a line of their own, and Fiber reads only the first.
	lines := r.Request().Header.PeekAll(fiber.HeaderXForwardedFor)
	if r.server.config.PublicURL == "" || len(lines) == 0 {
		return r.IP()
	}
	last := string(lines[len(lines)-1])
	return strings.TrimSpace(last[strings.LastIndex(last, ",")+1:])
}

// scheduleFor reads the terms again, with a student's extensions, or everybody's if that is 0.
func (r *request) scheduleFor(student store.UserID) (err error) {
	r.schedule, err = r.server.store.Schedule(r.ctx, r.class.ID, student)
	return err
}

func (r *request) staff() bool { return r.class.Role.Staff() }

func (r *request) author() store.Author { return store.Author{Class: r.class.ID, User: r.user.ID} }

func (r *request) place(page, part string) store.Place {
	return store.Place{User: r.user.ID, Page: page, Part: part}
}

// The cookies.
const (
	sessionCookie     = "session"
	flashCookie       = "flash"
	openIDCookie      = "oidc"
	nextCookie        = "next"
	studentViewCookie = "student-view"
)

// cookieName differs between data folders, since the servers of one host share their cookies.
func (s *Server) cookieName(kind string) string {
	name := "stride-" + s.store.SiteID() + "-" + kind
	if s.address.Scheme == "https" {
		return "__Host-" + name // which a neighbouring subdomain cannot set
	}
	return name
}

func (r *request) cookie(kind string) string {
	value, _ := url.QueryUnescape(r.Cookies(r.server.cookieName(kind))) // a damaged one is as good as none
	return value
}

// setCookie removes the cookie if value is empty.
func (r *request) setCookie(kind, value string, lifetime time.Duration) {
	expires := time.Now().Add(lifetime)
	if value == "" {
		expires = time.Unix(1, 0)
	}
	r.Cookie(&fiber.Cookie{
		Name: r.server.cookieName(kind), Value: url.QueryEscape(value), Path: "/", Expires: expires,
		HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode, Secure: r.server.address.Scheme == "https",
	})
}

// source is code in a request, whose size is checked as it is decoded.
type source string

func (s *source) UnmarshalText(text []byte) error {
	if len(text) > protocol.MaxSourceBytes {
		return tooLarge("The code", protocol.MaxSourceBytes)
	}
	*s = source(text)
	return nil
}

func (r *request) readJSON(into any) error {
	err := json.Unmarshal(r.BodyRaw(), into)
	if _, refusal := errors.AsType[*fiber.Error](err); err != nil && !refusal {
		return invalid("The request cannot be read: %v", err)
	}
	return err
}

// upload returns the name and content of the form's file.
func (r *request) upload() (string, []byte, error) {
	header, err := r.FormFile("file")
	if err != nil {
		return "", nil, invalid("Choose a file first.")
	}
	if err := r.take(fileLimit, "files"); err != nil {
		return "", nil, err
	}
	file, err := header.Open()
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return header.Filename, data, err
}
