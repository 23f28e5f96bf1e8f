package server

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"stride/exercises"
	"stride/grader"
	"stride/server/course"
	"stride/server/store"
	"stride/server/terms"
	"stride/web"
)

// disclosed says what the reader may see of an exercise.
func (r *request) disclosed(page string) (hiddenChecks, solution bool) {
	if r.staff() {
		return true, true
	}
	return r.schedule.Disclosed(page, r.user.ID)
}

// marks is how one student stands in each exercise, as far as the reader may know.
type marks struct {
	r       *request
	student store.UserID
	scores  []store.Score
	grades  map[string]store.Grade
}

func (s *Server) marks(r *request, student store.UserID) (m marks, err error) {
	m.r, m.student = r, student
	if m.scores, err = s.store.Scores(r.ctx, r.class.ID, student); err != nil {
		return m, err
	}
	m.grades, err = s.store.Grades(r.ctx, r.class.ID, student)
	return m, err
}

// line never uses the stored score, which counts hidden checks.
func (m marks) line(sheet *course.Sheet) web.ExerciseLine {
	disclosed, solution := m.r.disclosed(sheet.Page)
	line := web.ExerciseLine{
		Link: m.r.link(sheet), Page: sheet.Page, Terms: m.r.schedule.TermsFor(sheet.Page, m.student), Now: m.r.received, Unreleased: !m.r.released(sheet),
		MaxScore: sheet.Exercise.MaxScore(), Solution: solution, Override: m.grades[sheet.Page].Override, Comment: m.grades[sheet.Page].Comment,
	}
	if !disclosed {
		line.Hidden = sheet.Exercise.HiddenScore()
	}
	var attempts []terms.Attempt
	for _, score := range m.scores {
		if score.Page == sheet.Page {
			attempts = append(attempts, score.Attempt(disclosed))
		}
	}
	line.Used, line.Grade = len(attempts), line.Terms.Grade(attempts)
	return line
}

func (s *Server) attempts(r *request, sheet *course.Sheet, student store.UserID) (view web.Attempts, err error) {
	stored, err := s.store.Attempts(r.ctx, r.class.ID, sheet.Page, student)
	if err != nil {
		return view, err
	}
	marks, err := s.marks(r, student)
	if err != nil {
		return view, err
	}
	readings, err := s.readings(r)
	view.ExerciseLine, view.Own = marks.line(sheet), student == r.user.ID
	disclosed, _ := r.disclosed(sheet.Page)
	number := 0
	for i, a := range stored {
		if a.Trial && i < len(stored)-1 {
			continue
		}
		attempt := web.Attempt{Received: a.Received.Time, Source: a.Source, State: a.State, Ahead: a.Ahead, Regraded: a.Regraded.Time}
		if !a.Trial {
			number++
			attempt.Number, attempt.Counts = number, number == view.Grade.Counted+1
			attempt.Closed, attempt.DaysLate = view.Terms.Closed(attempt.Received), view.Terms.DaysLate(attempt.Received)
			attempt.Penalty = view.Terms.Penalty(attempt.Received)
		}
		if a.State == store.Queued {
			attempt.Absent = string(s.absentFrom(spacesOf(sheet.Exercise, a.Trial)))
		}
		if disclosed {
			attempt.Former = a.Former
		}
		if r.staff() {
			attempt.Failure = a.Failure
		}
		if err := attach(&attempt, a.Report, disclosed, readings); err != nil {
			return view, fmt.Errorf("reading the marks of submission %d: %w", a.ID, err)
		}
		view.List = append(view.List, attempt)
	}
	slices.Reverse(view.List)
	return view, err
}

func attach(attempt *web.Attempt, stored []byte, disclosed bool, readings readings) error {
	if stored == nil {
		return nil
	}
	var report grader.Report
	if err := json.Unmarshal(stored, &report); err != nil {
		return err
	}
	level := grader.Sealed
	if disclosed {
		level = grader.Everything
	}
	report = report.Disclose(level)
	attempt.Report, attempt.Readings = &report, readings.of(resultOf(report))
	return nil
}

func (s *Server) showExercise(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	e := sheet.Exercise
	page := web.Exercise{Statement: e.Statement, Hints: e.Hints, From: r.links(sheet.Parent), HiddenPoints: e.HiddenScore()}
	for _, check := range e.VisibleChecks() {
		page.Checks = append(page.Checks, web.Points{Name: check.Name, Points: check.Points})
	}
	if page.Attempts, err = s.attempts(r, sheet.Sheet, r.user.ID); err != nil {
		return err
	}
	if page.Sheet, err = s.open(r, "contents", sheet); err != nil {
		return err
	}
	return r.show(page)
}

func (s *Server) showAttempts(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	attempts, err := s.attempts(r, sheet.Sheet, r.user.ID)
	if err != nil {
		return err
	}
	return r.show(attempts)
}

// submit records an answer, and responds at once: the page asks again until it is marked.
func (s *Server) submit(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	var sent struct {
		Source source `json:"source"`
		Check  bool   `json:"check"`
		Token  string `json:"token"`
	}
	if err := r.readJSON(&sent); err != nil {
		return err
	} else if len(sent.Token) > maxLine {
		return invalid("The token is too long.")
	}
	// Checks have a limit of their own, so that they can never stand between a student and a deadline.
	if sent.Check {
		err = r.take(checkLimit, "checks")
	} else {
		err = r.take(submissionLimit, "submissions")
	}
	if err != nil {
		return err
	}
	if err := s.store.Submit(r.ctx, store.Submission{
		ClassID: r.class.ID, Page: sheet.Page, UserID: r.user.ID, Trial: sent.Check, Token: sent.Token,
		Received: store.Time{Time: r.received}, Source: string(sent.Source),
	}, !r.staff()); err != nil {
		return err
	}
	s.marker.wake()
	return s.showAttempts(r)
}

// solved finds an exercise whose solution the reader may see.
func (r *request) solved() (sheet, error) {
	sheet, err := r.sheet()
	if err != nil {
		return sheet, err
	} else if _, shown := r.disclosed(sheet.Page); !shown {
		return sheet, forbidden("The solution has not been revealed yet.")
	}
	return sheet, nil
}

func (s *Server) showSolution(r *request) error {
	sheet, err := r.solved()
	if err != nil {
		return err
	}
	return r.show(web.Solution{
		Frame: r.frame("contents", "A solution"), Exercise: r.link(sheet.Sheet),
		Go: string(exercises.WithoutBuildLine(sheet.Exercise.Solution.Source)), TakeHome: sheet.Exercise.TakeHome,
	})
}

func (s *Server) sendTakeHome(r *request) error {
	sheet, err := r.solved()
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, file := range sheet.Exercise.TakeHome {
		entry, err := writer.Create(path.Join(sheet.Exercise.Name, path.Base(file.Name)))
		if err == nil {
			_, err = entry.Write(file.Source)
		}
		if err != nil {
			return err
		}
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return r.download(sheet.Exercise.Name+".zip", "application/zip", archive.Bytes())
}
