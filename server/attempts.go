package server

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gofiber/fiber/v2"

	"stride/exercises"
	"stride/web"
)

// submit records an answer, and responds with the attempts once it is marked.
func (s *Server) submit(c *fiber.Ctx) error {
	sheet, err := s.sheetOf(c)
	if err != nil {
		return err
	}
	var request code
	if err := readJSON(c, &request); err != nil {
		return err
	}
	marked, err := s.marker.submit(c.UserContext(), userOf(c), sheet.exercise, string(request.Source))
	if err != nil {
		return err
	}
	<-marked
	return s.showAttempts(c)
}

func (s *Server) showAttempts(c *fiber.Ctx) error {
	sheet, err := s.sheetOf(c)
	if err != nil {
		return err
	}
	attempts, err := s.attempts(c, sheet.exercise)
	if err != nil {
		return err
	}
	return s.render(c, attempts)
}

func (s *Server) attempts(c *fiber.Ctx, exercise *exercises.Exercise) (web.Attempts, error) {
	var attempts web.Attempts
	submissions, marking, err := s.marker.submissions(c.UserContext(), userOf(c), exercise)
	if err != nil {
		return attempts, err
	}
	for i, submission := range slices.Backward(submissions) {
		attempt := web.Attempt{Number: i + 1, Received: submission.Received, Source: submission.Source, Marking: marking[i]}
		if submission.Marks != nil {
			if err := json.Unmarshal(submission.Marks, &attempt.Report); err != nil {
				return attempts, fmt.Errorf("reading the marks of submission %d: %w", submission.ID, err)
			}
			if attempts.Best == nil || attempt.Report.Score > attempts.Best.Score {
				attempts.Best = attempt.Report
			}
		}
		attempts.List = append(attempts.List, attempt)
	}
	return attempts, nil
}
