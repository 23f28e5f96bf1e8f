package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"stride/runtime/protocol"
	"stride/server/notebook"
	"stride/server/store"
	"stride/web"
)

func notFound() error {
	return fiber.NewError(fiber.StatusNotFound, "The course has nothing at this address.")
}

// sheetOf finds the lesson or exercise under whose address a request falls.
func (s *Server) sheetOf(c *fiber.Ctx) (*sheet, error) {
	kind, _, _ := strings.Cut(strings.TrimPrefix(c.Path(), "/"), "/")
	if found := s.course.sheets[kind+"/"+c.Params("slug")]; found != nil {
		return found, nil
	}
	return nil, notFound()
}

// target is the editor that a request is about.
type target struct {
	part
	place store.Place
	sheet *sheet
	above []part
}

// readCellRequest finds a request's editor, and decodes its body into request.
func (s *Server) readCellRequest(c *fiber.Ctx, request any) (target, error) {
	sheet, err := s.sheetOf(c)
	if err != nil {
		return target{}, err
	}
	at := slices.IndexFunc(sheet.parts, func(p part) bool { return p.id == c.Params("cell") })
	if at < 0 {
		return target{}, notFound()
	}
	place := store.Place{User: userOf(c), Page: sheet.page, Part: sheet.parts[at].id}
	return target{sheet.parts[at], place, sheet, sheet.parts[:at]}, readJSON(c, request)
}

// cellsAbove pairs the parts above the target with the page's text for them, or else the original.
func (t target) cellsAbove(sources map[string]source, withAsides bool) []notebook.Cell {
	var cells []notebook.Cell
	for _, part := range t.above {
		text, given := sources[part.id]
		if !given {
			text = source(part.original)
		}
		if withAsides || !part.aside {
			cells = append(cells, part.cell(string(text)))
		}
	}
	return cells
}

// source is code in a request, whose size is checked as it is decoded.
type source string

func (s *source) UnmarshalText(text []byte) error {
	if len(text) > protocol.MaxSourceBytes {
		return tooLarge()
	}
	*s = source(text)
	return nil
}

func tooLarge() *fiber.Error {
	return fiber.NewError(fiber.StatusRequestEntityTooLarge,
		fmt.Sprintf("The code is too large: the limit is %d MiB.", protocol.MaxSourceBytes>>20))
}

func readJSON(c *fiber.Ctx, request any) error {
	// Fiber's own Body would inflate a compressed request without a bound.
	err := json.Unmarshal(c.BodyRaw(), request)
	if _, refusal := errors.AsType[*fiber.Error](err); err != nil && !refusal {
		return fiber.NewError(fiber.StatusBadRequest, "The request cannot be read: "+err.Error())
	}
	return err
}

func (s *Server) render(c *fiber.Ctx, view web.View) error {
	html, err := s.templates.Render(view)
	if err != nil {
		return err
	}
	return c.Type("html", "utf-8").SendString(html)
}

func (s *Server) sendAsset(c *fiber.Ctx) error {
	asset, found := s.assets[c.Path()]
	if !found {
		return notFound()
	}
	c.Set(fiber.HeaderCacheControl, "no-cache")
	c.Set(fiber.HeaderETag, asset.ETag)
	if c.Get(fiber.HeaderIfNoneMatch) == asset.ETag {
		return c.SendStatus(fiber.StatusNotModified)
	}
	return c.Type(asset.Extension, "utf-8").Send(asset.Content)
}

// refusalFor words an error for the reader. Our own failures are logged, and not shown.
func (s *Server) refusalFor(err error) *fiber.Error {
	refusal, ok := errors.AsType[*fiber.Error](err)
	switch {
	case ok && refusal.Code == fiber.StatusRequestEntityTooLarge:
		return tooLarge()
	case ok:
		return refusal
	case errors.Is(err, notebook.ErrBusy):
		return fiber.NewError(fiber.StatusServiceUnavailable, "The server is too busy just now. Try again in a moment.")
	}
	s.log.Error("answering a request", "error", err)
	return fiber.NewError(fiber.StatusInternalServerError, "Stride itself failed; this is not your mistake. The server's log has the cause.")
}

// showError answers a browser's navigation with a page, and a script with a sentence.
func (s *Server) showError(c *fiber.Ctx, err error) error {
	refusal := s.refusalFor(err)
	c.Status(refusal.Code)
	if !strings.Contains(c.Get(fiber.HeaderAccept), fiber.MIMETextHTML) {
		return c.Type("txt", "utf-8").SendString(refusal.Message)
	}
	frame := web.Frame{Title: "That did not work", SignedIn: c.Locals(userKey{}) != nil}
	switch refusal.Code {
	case fiber.StatusUnauthorized:
		frame.Title = "You are signed out"
	case fiber.StatusNotFound:
		frame.Title = "Not found"
	}
	return s.render(c, web.Message{Frame: frame, Text: refusal.Message})
}
