package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gofiber/fiber/v2"

	"stride/runtime/protocol"
	"stride/server/notebook"
	"stride/server/store"
	"stride/web"
)

// code is a cell's text and that of the cells above it, by id. A page sends
// what it shows, so a run never waits for a draft to reach the disk.
type code struct {
	Source  source            `json:"source"`
	Earlier map[string]source `json:"earlier"`
}

// runEvent is one line of a run's response, and the RunEvent of runs.js.
type runEvent struct {
	Cell      string                       `json:"cell,omitempty"`
	Began     bool                         `json:"began,omitempty"`
	Text      string                       `json:"text,omitempty"`
	Stderr    bool                         `json:"stderr,omitempty"`
	HTML      string                       `json:"html,omitempty"`
	Result    *protocol.Result             `json:"result,omitempty"`
	Standings map[string]notebook.Standing `json:"standings,omitzero"`
	Error     string                       `json:"error,omitempty"`
}

func notebookKey(c *fiber.Ctx, page string) notebook.Key {
	return notebook.Key{User: int64(userOf(c)), Page: page}
}

func (s *Server) run(c *fiber.Ctx) error {
	var request struct {
		code
		Space protocol.Space `json:"space"`
	}
	target, err := s.readCellRequest(c, &request)
	if err != nil {
		return err
	}
	space := cmp.Or(request.Space, protocol.CPUSpaces()[0])
	if !slices.Contains(protocol.CPUSpaces(), space) {
		return fiber.NewError(fiber.StatusBadRequest, fmt.Sprintf("The space must be one of %v.", protocol.CPUSpaces()))
	}
	claim, err := s.notebooks.Claim(notebookKey(c, target.sheet.page))
	if err != nil {
		return err
	}

	// Nobody could stop a run whose page has gone, so going stops it.
	relay := &relay{server: s, place: target.place, events: startStream(c, claim.Cancel)}
	go func() {
		defer relay.events.close()
		defer claim.Release()
		var err error
		if cell := target.cell(string(request.Source)); target.sheet.exercise != nil {
			err = claim.RunProgram(cell, space, relay)
		} else {
			err = claim.RunCell(cell, target.cellsAbove(request.Earlier, false), space, relay)
		}
		relay.fail(err)
	}()
	return nil
}

func (s *Server) stop(c *fiber.Ctx) error {
	sheet, err := s.sheetOf(c)
	if err != nil {
		return err
	}
	s.notebooks.Stop(notebookKey(c, sheet.page))
	return c.SendStatus(fiber.StatusNoContent)
}

func (s *Server) restart(c *fiber.Ctx) error {
	sheet, err := s.sheetOf(c)
	if err != nil {
		return err
	}
	key := notebookKey(c, sheet.page)
	s.notebooks.Restart(key)
	return c.JSON(s.notebooks.Standings(key))
}

func (s *Server) logOwnFailure(result protocol.Result) {
	if result.Verdict.Blame() == protocol.BlameStride {
		s.log.Error("a runner failed", "diagnostics", result.Diagnostics)
	}
}

// relay passes a run on to its page as it happens, and to the store when it ends.
type relay struct {
	server *Server
	place  store.Place
	events *stream
}

func (r *relay) Began(cell notebook.Cell) { r.send(runEvent{Cell: cell.ID, Began: true}, nil) }

func (r *relay) Added(cell notebook.Cell, piece notebook.Piece) {
	if piece.Text != "" {
		r.send(runEvent{Cell: cell.ID, Text: piece.Text, Stderr: piece.Stderr}, nil)
	} else {
		r.send(runEvent{Cell: cell.ID}, web.Piece(piece))
	}
}

func (r *relay) Ended(cell notebook.Cell, transcript notebook.Transcript, standings map[string]notebook.Standing) {
	r.server.logOwnFailure(transcript.Result)
	if saved, err := json.Marshal(transcript); err != nil {
		r.fail(err)
	} else {
		r.server.store.SaveOutput(store.Place{User: r.place.User, Page: r.place.Page, Part: cell.ID}, saved)
	}
	r.send(runEvent{Cell: cell.ID, Result: &transcript.Result, Standings: standings},
		web.Result{Result: transcript.Result, Space: transcript.Space})
}

// send sends an event, with view as its HTML if there is one.
func (r *relay) send(event runEvent, view web.View) {
	var err error
	if view != nil {
		event.HTML, err = r.server.templates.Render(view)
	}
	if err == nil {
		err = r.events.send(event)
	}
	r.fail(err)
}

func (r *relay) fail(err error) {
	if err != nil {
		_ = r.events.send(runEvent{Error: r.server.refusalFor(err).Message}) // a string always encodes
	}
}
