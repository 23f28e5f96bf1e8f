package server

import (
	"errors"
	"slices"

	"github.com/gofiber/fiber/v2"

	"stride/lessons"
	"stride/runtime/protocol"
	"stride/server/store"
	"stride/web"
)

// readCell finds a request's editor, and decodes its body.
func (r *request) readCell(into any) (sheet, *lessons.Cell, error) {
	sheet, cell, err := r.cell()
	if err == nil {
		err = r.readJSON(into)
	}
	return sheet, cell, err
}

// maxPartName bounds the id under which a draft is saved.
const maxPartName = 100

// saveDraft answers with what the store holds: the draft as sent, or, on a conflict, the other tab's.
// It takes a cell that has been removed since the page was loaded, whose text would otherwise be lost.
func (s *Server) saveDraft(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	var sent struct {
		Source   source `json:"source"`
		SetAside source `json:"setAside"`
		Version  int64  `json:"version"`
	}
	if err := r.readJSON(&sent); err != nil {
		return err
	}
	part := r.Params("cell")
	if len(part) > maxPartName {
		return notFound()
	} else if sheet.Cell(part) == nil {
		if err := r.take(fileLimit, "changes to a cell that has been removed"); err != nil {
			return err
		}
	}
	stored, err := s.store.SaveDraft(r.ctx, r.place(sheet.Page, part),
		store.Draft{Source: string(sent.Source), SetAside: string(sent.SetAside), Version: sent.Version})
	if errors.Is(err, store.ErrConflict) {
		r.Status(fiber.StatusConflict)
	} else if err != nil {
		return err
	}
	return r.JSON(stored)
}

func (s *Server) showHistory(r *request) error {
	sheet, cell, err := r.cell()
	if err != nil {
		return err
	}
	revisions, err := s.store.Revisions(r.ctx, r.place(sheet.Page, cell.ID))
	if err != nil {
		return err
	}
	return r.show(web.History{Name: sheet.CellName(cell), Revisions: revisions})
}

func (s *Server) help(r *request) error {
	var asked struct {
		code
		Topic  protocol.Topic `json:"topic"`
		Offset int            `json:"offset"`
	}
	sheet, cell, err := r.readCell(&asked)
	if err != nil {
		return err
	}
	topics := []protocol.Topic{protocol.Errors, protocol.Complete, protocol.Signature, protocol.Format}
	if !slices.Contains(topics, asked.Topic) || asked.Offset < 0 || asked.Offset > len(asked.Source) {
		return invalid("The topic is unknown, or the offset lies outside the code.")
	}
	question := protocol.Question{Topic: asked.Topic, Offset: asked.Offset, IsCell: sheet.Exercise == nil}
	for _, earlier := range asked.buildsOn(sheet, cell, "") {
		question.Earlier = append(question.Earlier, earlier.Job.File)
	}
	result, err := s.notebooks.Ask(r.notebookKey(sheet.Page), sheet.Job(cell, string(asked.Source), "").File, question)
	if err != nil {
		return err
	}
	s.logOwnFailure(result)
	return r.JSON(result)
}
