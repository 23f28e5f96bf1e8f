package server

import (
	"encoding/json"
	"fmt"

	"github.com/gofiber/fiber/v2"

	"stride/exercises"
	"stride/lessons"
	"stride/server/notebook"
	"stride/web"
)

func (s *Server) showHome(c *fiber.Ctx) error {
	page := web.Home{Frame: web.Frame{Title: "Contents", SignedIn: true}}
	for _, lesson := range s.course.lessons {
		entry, err := s.lessonEntry(c, lesson)
		if err != nil {
			return err
		}
		page.Lessons = append(page.Lessons, entry)
	}
	for _, exercise := range s.course.exercises {
		if len(s.course.lessonsThatSet(exercise)) > 0 {
			continue
		}
		entry, err := s.exerciseEntry(c, exercise)
		if err != nil {
			return err
		}
		page.Exercises = append(page.Exercises, entry)
	}
	return s.render(c, page)
}

func (s *Server) showLesson(c *fiber.Ctx) error {
	sheet, err := s.sheetOf(c)
	if err != nil {
		return err
	}
	page := web.Lesson{Frame: s.sheetFrame(c, sheet, sheet.lesson.Title)}
	if page.LessonEntry, err = s.lessonEntry(c, sheet.lesson); err != nil {
		return err
	}
	if page.Cells, err = s.openCells(c, sheet); err != nil {
		return err
	}
	return s.render(c, page)
}

func (s *Server) showExercise(c *fiber.Ctx) error {
	sheet, err := s.sheetOf(c)
	if err != nil {
		return err
	}
	page := web.NewExercise(s.sheetFrame(c, sheet, sheet.exercise.Title), sheet.exercise)
	for _, lesson := range s.course.lessonsThatSet(sheet.exercise) {
		page.Lessons = append(page.Lessons, web.LessonEntry{Lesson: lesson, URL: "/" + lessonPage(lesson)})
	}
	if page.Attempts, err = s.attempts(c, sheet.exercise); err != nil {
		return err
	}
	cells, err := s.openCells(c, sheet)
	if err != nil {
		return err
	}
	page.Answer = cells[sheet.parts[0].id]
	return s.render(c, page)
}

func (s *Server) sheetFrame(c *fiber.Ctx, sheet *sheet, title string) web.Frame {
	frame := web.Frame{
		Title: title, SignedIn: true, URL: "/" + sheet.page, Notebook: sheet.lesson != nil,
		Nonce: c.Locals(nonceKey{}).(string),
		Owner: fmt.Sprint(s.store.SiteID(), "/", userOf(c)),
	}
	if _, bundled := s.assets[web.BundlePath]; bundled {
		frame.BundleURL = web.BundlePath
	}
	return frame
}

func (s *Server) lessonEntry(c *fiber.Ctx, lesson *lessons.Lesson) (web.LessonEntry, error) {
	entry := web.LessonEntry{Lesson: lesson, URL: "/" + lessonPage(lesson)}
	for _, name := range lesson.Exercises {
		exercise, err := s.exerciseEntry(c, s.course.sheets[exercisePage(name)].exercise)
		if err != nil {
			return entry, err
		}
		entry.Exercises = append(entry.Exercises, exercise)
	}
	return entry, nil
}

func (s *Server) exerciseEntry(c *fiber.Ctx, exercise *exercises.Exercise) (web.ExerciseEntry, error) {
	attempts, err := s.attempts(c, exercise)
	return web.ExerciseEntry{
		Title: exercise.Title, URL: "/" + exercisePage(exercise.Name), MaxScore: exercise.MaxScore(), Best: attempts.Best,
	}, err
}

// openCells returns the reader's own version of each part of a sheet, by id, and starts its runner while they read.
func (s *Server) openCells(c *fiber.Ctx, sheet *sheet) (map[string]web.Cell, error) {
	key := notebookKey(c, sheet.page)
	if claim, err := s.notebooks.Claim(key); err == nil {
		go func() {
			defer claim.Release()
			claim.Warm()
		}()
	}
	drafts, err := s.store.Drafts(c.UserContext(), userOf(c), sheet.page)
	if err != nil {
		return nil, err
	}
	outputs, err := s.store.Outputs(c.UserContext(), userOf(c), sheet.page)
	if err != nil {
		return nil, err
	}
	standings := s.notebooks.Standings(key)

	cells := map[string]web.Cell{}
	for _, part := range sheet.parts {
		cell := web.Cell{
			ID: part.id, Name: part.name, URL: "/" + sheet.page + "/cells/" + part.id,
			Original: part.original, Draft: web.Draft{Source: part.original}, Standing: string(notebook.Forgotten),
		}
		if draft, saved := drafts[part.id]; saved {
			cell.Draft = web.Draft(draft)
		}
		if standing, ran := standings[part.id]; ran {
			cell.Standing = string(standing)
		} else if sheet.exercise != nil {
			cell.Standing = string(notebook.Current) // a program depends on nothing but its text
		}
		if err := addOutput(&cell, outputs[part.id]); err != nil {
			return nil, err
		}
		cells[part.id] = cell
	}
	return cells, nil
}

func addOutput(cell *web.Cell, saved []byte) error {
	if saved == nil {
		return nil
	}
	var transcript notebook.Transcript
	if err := json.Unmarshal(saved, &transcript); err != nil {
		return fmt.Errorf("reading the saved output of %s: %w", cell.Name, err)
	}
	cell.RanSource = &transcript.Source
	cell.Result = &web.Result{Result: transcript.Result, Space: transcript.Space}
	for _, piece := range transcript.Pieces {
		cell.Pieces = append(cell.Pieces, web.Piece(piece))
	}
	return nil
}
