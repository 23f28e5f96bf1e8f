package server

import (
	"errors"
	"fmt"
	"log/slog"
	"mime"
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"stride/server/notebook"
	"stride/server/store"
	"stride/web"
)

func notFound() error {
	return fiber.NewError(fiber.StatusNotFound, "There is nothing at this address, or nothing that is open to you yet.")
}

func invalid(format string, args ...any) error {
	return fiber.NewError(fiber.StatusBadRequest, fmt.Sprintf(format, args...))
}

func tooLarge(what string, limit int) *fiber.Error {
	return fiber.NewError(fiber.StatusRequestEntityTooLarge, fmt.Sprintf("%s is too large: the limit is %d MiB.", what, limit>>20))
}

// frame is what a page has around its content. Section names the link to mark as current.
func (r *request) frame(section, title string) web.Frame {
	nonce, _ := r.Locals(nonceKey{}).(string)
	frame := web.Frame{
		Title: title, Section: section, User: r.user, CSRF: r.csrf, Nonce: nonce, Flash: r.cookie(flashCookie),
		Class: r.class, StudentView: r.studentView, Assets: r.server.assets,
	}
	if frame.Flash != "" {
		r.setCookie(flashCookie, "", 0)
	}
	if r.class.ID != 0 {
		frame.Base = classURL(r.class.ID)
	}
	if r.user.Teaches() {
		frame.CourseStamp, frame.Mistakes = r.course.Stamp, r.course.Mistakes
	}
	return frame
}

func (r *request) show(view web.View) error {
	return r.server.templates.Write(r.Type("html", "utf-8"), view)
}

// done sends the browser on after a change, with a sentence for the next page to show.
// A form that site.js sent is told the address, since a script cannot see a redirection.
func (r *request) done(address, flash string) error {
	if flash != "" {
		r.setCookie(flashCookie, flash, time.Minute)
	}
	if r.Get("X-Stride-Form") != "" {
		r.Set(fiber.HeaderLocation, address)
		return r.SendStatus(fiber.StatusNoContent)
	}
	return r.Redirect(address, fiber.StatusSeeOther)
}

func (r *request) download(name, mediaType string, content []byte) error {
	r.Set(fiber.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	r.Set(fiber.HeaderContentType, mediaType)
	return r.Send(content)
}

func (s *Server) sendAsset(c *fiber.Ctx) error {
	asset, found := s.assets[c.Path()]
	if !found {
		return notFound()
	}
	c.Locals(routeKey{}, "GET /static/*")
	c.Set(fiber.HeaderCacheControl, "no-cache")
	c.Set(fiber.HeaderETag, asset.ETag)
	if strings.Contains(c.Get(fiber.HeaderIfNoneMatch), asset.ETag) { // a proxy that compresses puts W/ before it
		return c.SendStatus(fiber.StatusNotModified)
	}
	return c.Type(asset.Extension, "utf-8").Send(asset.Content)
}

// refusalFor words an error for the reader. Our own failures are logged, and not shown.
func refusalFor(err error, log *slog.Logger) *fiber.Error {
	if errors.Is(err, store.ErrNotFound) {
		err = notFound()
	}
	if rule, ok := errors.AsType[store.Refusal](err); ok {
		return fiber.NewError(fiber.StatusUnprocessableEntity, string(rule))
	}
	refusal, ok := errors.AsType[*fiber.Error](err)
	switch {
	case refusal == fiber.ErrRequestEntityTooLarge:
		return tooLarge("The request", maxRequestBytes)
	case ok:
		return refusal
	case errors.Is(err, notebook.ErrBusy):
		return fiber.NewError(fiber.StatusServiceUnavailable, "Too many runs are in progress just now. Try again in a moment.")
	}
	log.Error("answering a request", "error", err)
	switch {
	case errors.Is(err, store.ErrFull):
		return fiber.NewError(fiber.StatusInsufficientStorage, "The server's disk is full, so nothing can be saved just now. Tell whoever runs it.")
	case errors.Is(err, store.ErrUnavailable):
		return fiber.NewError(fiber.StatusServiceUnavailable, "The server cannot reach its database just now. Try again in a moment.")
	}
	return fiber.NewError(fiber.StatusInternalServerError, "Stride itself failed; this is not your mistake. The server's log has the cause.")
}

// showError answers a browser's navigation with a page, and a script with a sentence.
func (s *Server) showError(c *fiber.Ctx, err error) error {
	refusal := refusalFor(err, s.logFor(c))
	c.Response().ResetBody()
	c.Status(refusal.Code)
	if !strings.Contains(c.Get(fiber.HeaderAccept), fiber.MIMETextHTML) {
		return c.Type("txt", "utf-8").SendString(refusal.Message)
	}
	r, guarded := c.Locals(requestKey{}).(*request)
	if !guarded {
		r = s.newRequest(c)
	}
	title := "That did not work"
	switch {
	case refusal.Code == fiber.StatusUnauthorized && c.Method() == fiber.MethodGet:
		return c.Redirect("/sign-in?next="+url.QueryEscape(c.OriginalURL()), fiber.StatusSeeOther)
	case refusal.Code == fiber.StatusNotFound:
		title = "Not found"
	}
	return r.show(web.Message{Frame: r.frame("", title), Text: refusal.Message})
}
