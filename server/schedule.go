package server

import (
	"cmp"
	"maps"
	"slices"

	"stride/server/course"
	"stride/server/store"
	"stride/server/terms"
	"stride/web"
)

// The bounds on an exercise's terms.
const (
	maxLateDays = 365
	maxAttempts = 1000
)

func (r *request) assignment(sheet *course.Sheet) web.Assignment {
	return web.Assignment{
		Link: r.link(sheet), Page: sheet.Page, Terms: r.schedule.Terms(sheet.Page),
		Exercise: sheet.Exercise != nil, Under: r.sees(sheet.Parent), Open: r.released(sheet),
		Extensions: slices.SortedFunc(maps.Values(r.schedule.Extensions(sheet.Page)), func(a, b store.Extension) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.UserID, b.UserID))
		}),
	}
}

func (s *Server) showSchedule(r *request) error {
	if err := r.scheduleFor(0); err != nil {
		return err
	}
	page := web.Schedule{Frame: r.frame("schedule", "Schedule")}
	for _, sheet := range r.course.Sheets {
		if r.sees(sheet) {
			page.Assignments = append(page.Assignments, r.assignment(sheet))
		}
	}
	return r.show(page)
}

// scheduled finds the lesson or exercise that a request names.
func (r *request) scheduled() (*course.Sheet, error) {
	sheet, err := r.sheet()
	if err == nil && sheet.Lesson == nil && sheet.Exercise == nil {
		err = notFound()
	}
	return sheet.Sheet, err
}

func (s *Server) showTerms(r *request) error {
	sheet, err := r.scheduled()
	if err == nil {
		err = r.scheduleFor(0)
	}
	if err != nil {
		return err
	}
	page := web.TermsForm{Frame: r.frame("schedule", sheet.Title), Assignment: r.assignment(sheet)}
	if sheet.Exercise == nil {
		return r.show(page)
	}
	if page.Students, err = s.students(r); err != nil {
		return err
	}
	if page.Outdated, err = s.store.Outdated(r.ctx, r.class.ID, sheet.Page, sheet.Exercise.Version); err != nil {
		return err
	}
	if page.Regrade, err = s.store.OpenRegrade(r.ctx, r.class.ID, sheet.Page); err != nil {
		return err
	}
	return r.show(page)
}

func (s *Server) saveTerms(r *request) error {
	sheet, err := r.scheduled()
	if err != nil {
		return err
	}
	var saved terms.Terms
	err = s.store.ChangeTerms(r.ctx, r.author(), sheet.Page, func(t *terms.Terms) error {
		f := r.form()
		if t.Withheld, t.Release = f.flag("withheld"), f.moment("release"); sheet.Exercise == nil {
			return f.err
		}
		t.Due, t.LateDays, t.LatePercent = f.moment("deadline"), f.count("late-days", maxLateDays), f.count("late-percent", 100)
		t.Attempts, t.CountsLast = f.count("attempts", maxAttempts), choice(f, "counts", "best", "last") == "last"
		t.HiddenChecks = choice(f, "hidden-checks", terms.Kept, terms.AfterClose, terms.Shown)
		t.Solution = choice(f, "solution", terms.Kept, terms.AfterClose, terms.Shown)
		if !t.Due.IsZero() && !t.Due.After(t.Release) {
			f.refuse("The deadline must come after the release.")
		}
		saved = *t
		return f.err
	})
	if err == nil && sheet.Exercise != nil && r.form().flag("everywhere") {
		err = s.spreadRules(r, saved)
	}
	if err != nil {
		return err
	}
	return r.done(r.url("schedule"), "Saved: "+sheet.Title+".")
}

// spreadRules leaves each exercise its own dates and disclosures, so that it reveals nothing by the way.
func (s *Server) spreadRules(r *request, rules terms.Terms) error {
	for _, exercise := range r.exercises() {
		if err := s.store.ChangeTerms(r.ctx, r.author(), exercise.Page, func(t *terms.Terms) error {
			t.LateDays, t.LatePercent, t.Attempts, t.CountsLast = rules.LateDays, rules.LatePercent, rules.Attempts, rules.CountsLast
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) revealSolution(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	err = s.store.ChangeTerms(r.ctx, r.author(), sheet.Page, func(t *terms.Terms) error {
		f := r.form()
		t.Solution = choice(f, "solution", terms.Kept, terms.Shown)
		return f.err
	})
	if err != nil {
		return err
	}
	return r.done(r.url("live"), "")
}

// extend gives one student their own terms, or moves everybody's deadline.
func (s *Server) extend(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	f := r.form()
	extension := store.Extension{
		Page: sheet.Page, UserID: store.UserID(parseID(r.FormValue("student"))),
		Due: store.Time{Time: f.moment("deadline")}, ExtraAttempts: f.count("extra-attempts", maxAttempts),
	}
	switch class := r.schedule.Terms(sheet.Page); {
	case !extension.Due.IsZero() && class.Due.IsZero():
		f.refuse("This exercise has no deadline to extend.")
	case !extension.Due.IsZero() && !extension.Due.After(class.Due):
		f.refuse("An extension must end after the class's deadline.")
	case extension.ExtraAttempts > 0 && class.Attempts == 0:
		f.refuse("This exercise has no cap on attempts.")
	}
	if f.err != nil {
		return f.err
	}
	if r.FormValue("student") != "everybody" {
		err = s.store.Extend(r.ctx, r.author(), extension)
	} else {
		err = s.store.ChangeTerms(r.ctx, r.author(), sheet.Page, func(t *terms.Terms) error {
			*t = t.With(terms.Extension{Due: extension.Due.Time, ExtraAttempts: extension.ExtraAttempts})
			return nil
		})
	}
	if err != nil {
		return err
	}
	return r.done(cmp.Or(r.backTo(), r.url("schedule/%s", sheet.Page)), "Saved. Marks now follow the new terms.")
}

// backTo is where a form that serves several pages asks to return.
func (r *request) backTo() string {
	if back := r.FormValue("back"); back != "" {
		return localAddress(back)
	}
	return ""
}
