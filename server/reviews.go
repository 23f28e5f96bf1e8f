package server

import (
	"stride/server/store"
	"stride/web"
)

const logPage = 100

// student finds the member that a request's address names, and their terms.
func (s *Server) student(r *request) (store.Member, error) {
	member, err := s.store.Member(r.ctx, r.class.ID, store.UserID(r.id("user")))
	if err != nil {
		return member, err
	}
	return member, r.scheduleFor(member.UserID)
}

// changes reads a page of the log, with titles in place of addresses.
func (s *Server) changes(r *request, student store.UserID, before int64) ([]store.Change, error) {
	changes, err := s.store.Changes(r.ctx, r.class.ID, student, before, logPage)
	for i, change := range changes {
		if sheet := r.course.Sheet(change.Page); sheet != nil {
			changes[i].Page = sheet.Title
		}
	}
	return changes, err
}

func (s *Server) showLog(r *request) (err error) {
	page := web.Log{Frame: r.frame("log", "Log")}
	if page.Changes, err = s.changes(r, 0, max(parseID(r.Query("before")), 0)); err != nil {
		return err
	}
	if len(page.Changes) == logPage {
		page.Older = page.Changes[logPage-1].ID
	}
	return r.show(page)
}

func (s *Server) showStudent(r *request) error {
	student, err := s.student(r)
	if err != nil {
		return err
	}
	marks, err := s.marks(r, student.UserID)
	if err != nil {
		return err
	}
	page := web.Student{Frame: r.frame("gradebook", student.Name), Member: student}
	for _, exercise := range r.exercises() {
		page.Exercises = append(page.Exercises, marks.line(exercise))
	}
	if page.Changes, err = s.changes(r, student.UserID, 0); err != nil {
		return err
	}
	return r.show(page)
}

func (s *Server) showReview(r *request) error {
	student, err := s.student(r)
	if err != nil {
		return err
	}
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	page := web.Review{
		Frame: r.frame("gradebook", student.Name+": "+sheet.Title), Member: student, Extension: r.schedule.Extensions(sheet.Page)[student.UserID],
	}
	if page.Attempts, err = s.attempts(r, sheet.Sheet, student.UserID); err != nil {
		return err
	}
	return r.show(page)
}

func (s *Server) saveReview(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	f := r.form()
	review := store.Grade{
		Page: sheet.Page, UserID: store.UserID(r.id("user")), Comment: f.text("comment"), Override: f.points("override", sheet.Exercise.MaxScore()),
	}
	reason := f.line("reason")
	if f.err != nil {
		return f.err
	}
	if err := s.store.Review(r.ctx, r.author(), review, reason); err != nil {
		return err
	}
	return r.done(r.Path(), "Saved, and logged.")
}

func (s *Server) startRegrade(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	var student store.UserID
	if r.FormValue("student") != "" {
		student = store.UserID(parseID(r.FormValue("student")))
	}
	id, err := s.store.StartRegrade(r.ctx, r.class.ID, sheet.Page, student)
	if err != nil {
		return err
	}
	s.marker.wake()
	return r.done(r.url("regrades/%d", id), "")
}

func (s *Server) showRegrade(r *request) error {
	preview, err := s.store.Preview(r.ctx, r.class.ID, r.id("id"))
	if err != nil {
		return err
	}
	sheet, err := r.sheetAt(preview.Page)
	if err != nil {
		return err
	}
	return r.show(web.Regrade{Frame: r.frame("schedule", "Regrade: "+sheet.Title), Preview: preview})
}

func (s *Server) settleRegrade(r *request) error {
	f := r.form()
	action := choice(f, "action", "apply", "discard")
	if f.err != nil {
		return f.err
	}
	if action == "discard" {
		if err := s.store.DiscardRegrade(r.ctx, r.class.ID, r.id("id")); err != nil {
			return err
		}
		return r.done(r.url("schedule"), "The regrade is discarded. No mark has changed.")
	}
	if err := s.store.ApplyRegrade(r.ctx, r.author(), r.id("id"), f.flag("never-lower")); err != nil {
		return err
	}
	return r.done(r.url("gradebook"), "The regrade is applied. Students whose marks changed are told so on the exercise's page.")
}
