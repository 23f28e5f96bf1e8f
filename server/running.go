package server

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"stride/lessons"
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

// buildsOn pairs the cells that target builds on with the page's text for them, or else the original.
func (c code) buildsOn(sheet sheet, target *lessons.Cell, space protocol.Space) (cells []notebook.Cell) {
	for _, cell := range target.BuildsOn(sheet.Cells) {
		text, given := c.Earlier[cell.ID]
		if !given {
			text = source(cell.Source)
		}
		cells = append(cells, runnable(sheet, cell, text, space, nil))
	}
	return cells
}

// runnable always asks for the memory peak, which every result shows.
func runnable(sheet sheet, cell *lessons.Cell, text source, space protocol.Space, tools []protocol.Tool) notebook.Cell {
	job := sheet.Job(cell, string(text), space)
	asked := slices.Concat(job.Tools, tools, []protocol.Tool{protocol.MemoryHighWater})
	job.Tools = slices.DeleteFunc(protocol.Tools(), func(tool protocol.Tool) bool { return !slices.Contains(asked, tool) })
	return notebook.Cell{ID: cell.ID, Job: job}
}

// runEvent is one line of a run's response, and the RunEvent of runs.js.
type runEvent struct {
	Cell      string                       `json:"cell,omitempty"`
	Began     bool                         `json:"began,omitempty"`
	Waiting   *string                      `json:"waiting,omitempty"`
	Text      string                       `json:"text,omitempty"`
	Stderr    bool                         `json:"stderr,omitempty"`
	HTML      string                       `json:"html,omitempty"`
	Verdict   protocol.Verdict             `json:"verdict,omitempty"`
	Standings map[string]notebook.Standing `json:"standings,omitzero"`
	Error     string                       `json:"error,omitempty"`
}

func (r *request) notebookKey(page string) notebook.Key {
	return notebook.Key{User: int64(r.user.ID), Page: page}
}

// aloneKey is for the page's cells that stand alone, so that one on another space does not cost the rest their definitions.
func (r *request) aloneKey(page string) notebook.Key { return r.notebookKey(page + " alone") }

func (s *Server) run(r *request) error {
	var asked struct {
		code
		Space protocol.Space  `json:"space"`
		Tools []protocol.Tool `json:"tools"`
	}
	sheet, cell, err := r.readCell(&asked)
	if err != nil {
		return err
	}
	space := cmp.Or(asked.Space, cell.Space, protocol.Threads)
	if !slices.Contains(protocol.Spaces(), space) {
		return invalid("The space must be one of %v.", protocol.Spaces())
	}
	relay := &relay{server: s, class: r.class.ID, user: r.user.ID, sheet: sheet, target: cell, asked: r.received}
	target := runnable(sheet, cell, asked.Source, space, asked.Tools)
	if sheet.prose(cell) {
		return relay.only(r, target, web.Prose{Markdown: string(asked.Source)}, protocol.OK)
	}
	if relay.readings, err = s.readings(r); err != nil {
		return err
	}
	// This is known at once, and need not cost the notebook its runner.
	if cause := s.fleet.Offers(space); cause != nil {
		result := protocol.Result{Verdict: protocol.Unavailable, Diagnostics: []protocol.Diagnostic{{Message: cause.Error()}}}
		result.Notes = []string{"The space sim simulates a GPU on any machine."}
		return relay.only(r, target, relay.readings.ending(result, space), result.Verdict)
	}
	key := r.notebookKey(sheet.Page)
	if cell.Alone {
		key = r.aloneKey(sheet.Page)
	}
	awaitStop, err := s.hold(r, sheet.Page)
	if err != nil {
		return err
	}
	claim, err := s.notebooks.Claim(key)
	if err != nil {
		return err
	}

	// Nobody could stop a run whose page has gone, so going stops it.
	relay.events = startStream(r.Ctx, claim.Cancel)
	s.runs.Add(1)
	go func() {
		defer s.runs.Add(-1)
		defer relay.events.close()
		defer claim.Release()
		running, end := context.WithCancel(context.Background())
		defer end()
		go awaitStop(running, claim.Cancel)
		if sheet.Exercise != nil || cell.Alone {
			relay.fail(claim.RunAlone(target, relay))
		} else {
			relay.fail(claim.RunCell(target, asked.buildsOn(sheet, cell, space), relay))
		}
	}()
	return nil
}

func (s *Server) stop(r *request) error {
	sheet, err := r.sheet()
	if err == nil {
		err = s.stopEverywhere(r, sheet.Page)
	}
	if err != nil {
		return err
	}
	return r.SendStatus(fiber.StatusNoContent)
}

func (s *Server) restart(r *request) error {
	sheet, err := r.sheet()
	if err == nil {
		err = s.stopEverywhere(r, sheet.Page)
	}
	if err == nil {
		_, err = s.hold(r, sheet.Page)
	}
	if err != nil {
		return err
	}
	s.notebooks.Restart(r.notebookKey(sheet.Page))
	return r.JSON(s.notebooks.Standings(r.notebookKey(sheet.Page)))
}

// logOwnFailure keeps to each message's first line: a compiler goes on to quote the code.
func (s *Server) logOwnFailure(result protocol.Result) {
	if result.Verdict.Blame() == protocol.BlameStride && result.Verdict != protocol.Unavailable {
		var causes []string
		for _, diagnostic := range result.Diagnostics {
			first, _, _ := strings.Cut(diagnostic.Message, "\n")
			causes = append(causes, clip(first))
		}
		s.config.Log.Error("a runner failed", "causes", causes)
	}
}

// relay passes a run on to its page as it happens, and to the store when it ends. It outlives its request.
type relay struct {
	server   *Server
	class    store.ClassID
	user     store.UserID
	sheet    sheet
	target   *lessons.Cell
	asked    time.Time
	readings readings
	events   *stream
}

// only answers with a view, and runs nothing.
func (r *relay) only(to *request, cell notebook.Cell, view web.View, verdict protocol.Verdict) error {
	r.events = startStream(to.Ctx, func() {})
	defer r.events.close()
	r.Began(cell)
	r.send(runEvent{Cell: cell.ID, Verdict: verdict}, view)
	return nil
}

func (r *relay) Began(cell notebook.Cell) { r.send(runEvent{Cell: cell.ID, Began: true}, nil) }

func (r *relay) Waiting(cell notebook.Cell, place protocol.Waiting) {
	r.send(runEvent{Cell: cell.ID, Waiting: new(place.String())}, nil)
}

func (r *relay) Added(cell notebook.Cell, piece notebook.Piece) {
	if piece.Text != "" {
		r.send(runEvent{Cell: cell.ID, Text: piece.Text, Stderr: piece.Stderr}, nil)
	} else {
		r.send(runEvent{Cell: cell.ID}, web.Piece(piece))
	}
}

func (r *relay) Ended(cell notebook.Cell, transcript notebook.Transcript, standings map[string]notebook.Standing) {
	result, place := transcript.Result, store.Place{User: r.user, Page: r.sheet.Page, Part: cell.ID}
	r.server.logOwnFailure(result)
	if cell.ID == r.target.ID {
		r.server.countRun(transcript.Space, result.Verdict, time.Since(r.asked))
	}
	saved, err := json.Marshal(transcript)
	if r.fail(err); err == nil {
		r.server.store.SaveOutput(place, saved)
	}
	// Own notebooks are private, and a failure that the lesson intends is no trouble.
	asMeant := r.target.Fails && transcript.Source == r.target.Source
	if findings := troubles(result); r.sheet.own == nil && cell.ID == r.target.ID {
		if asMeant {
			findings = nil
		}
		r.server.store.NoteActivity(r.class, place, findings)
	}
	r.send(runEvent{Cell: cell.ID, Verdict: cmp.Or(result.Verdict, protocol.Internal), Standings: standings},
		r.readings.ending(result, transcript.Space))
	if err == nil && hasChart(&transcript) {
		_, err = r.server.draw(&transcript, saved) // for the next time that the page is loaded
		r.fail(err)
	}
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
		_ = r.events.send(runEvent{Error: refusalFor(err, r.server.config.Log.With("user", r.user)).Message}) // a string always encodes
	}
}
