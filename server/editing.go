package server

import (
	"errors"
	"slices"

	"github.com/gofiber/fiber/v2"

	"stride/runtime/protocol"
	"stride/server/store"
)

// saveDraft answers with what the store holds: the draft as sent, or, on a conflict, the other tab's.
func (s *Server) saveDraft(c *fiber.Ctx) error {
	var request struct {
		Source   source `json:"source"`
		SetAside source `json:"setAside"`
		Version  int64  `json:"version"`
	}
	target, err := s.readCellRequest(c, &request)
	if err != nil {
		return err
	}
	stored, err := s.store.SaveDraft(c.UserContext(), target.place,
		store.Draft{Source: string(request.Source), SetAside: string(request.SetAside), Version: request.Version})
	if errors.Is(err, store.ErrConflict) {
		c.Status(fiber.StatusConflict)
	} else if err != nil {
		return err
	}
	return c.JSON(stored)
}

// editorPage keys a user's runner for editor help, which stays free while their cells run.
const editorPage = "editor"

func (s *Server) help(c *fiber.Ctx) error {
	var request struct {
		code
		Topic  protocol.Topic `json:"topic"`
		Offset int            `json:"offset"`
	}
	target, err := s.readCellRequest(c, &request)
	if err != nil {
		return err
	}
	topics := []protocol.Topic{protocol.Errors, protocol.Complete, protocol.Signature, protocol.Format}
	if !slices.Contains(topics, request.Topic) || request.Offset < 0 || request.Offset > len(request.Source) {
		return fiber.NewError(fiber.StatusBadRequest, "The topic is unknown, or the offset lies outside the code.")
	}
	question := protocol.Question{Topic: request.Topic, Offset: request.Offset, IsCell: target.sheet.lesson != nil}
	for _, cell := range target.cellsAbove(request.Earlier, true) {
		question.Earlier = append(question.Earlier, cell.File)
	}

	claim, err := s.notebooks.Claim(notebookKey(c, editorPage))
	if err != nil {
		return err
	}
	defer claim.Release()
	result, err := claim.Ask(target.cell(string(request.Source)).File, question)
	if err != nil {
		return err
	}
	s.logOwnFailure(result)
	return c.JSON(result)
}
