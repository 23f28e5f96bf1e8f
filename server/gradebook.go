package server

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"stride/server/course"
	"stride/server/spreadsheet"
	"stride/server/store"
	"stride/web"
)

func (s *Server) students(r *request) ([]store.Member, error) {
	members, err := s.store.Members(r.ctx, r.class.ID)
	return slices.DeleteFunc(members, func(m store.Member) bool { return m.Role != store.Student }), err
}

// gradebook has a row for every student and a column for every exercise, whether or not anything was submitted.
func (s *Server) gradebook(r *request) (web.Gradebook, error) { return s.gradebookOf(r, r.exercises()) }

func (s *Server) gradebookOf(r *request, sheets []*course.Sheet) (book web.Gradebook, err error) {
	if book.Students, err = s.students(r); err != nil {
		return book, err
	}
	book.Columns = make([]web.Column, len(sheets))
	var reads errgroup.Group
	reads.SetLimit(4)
	for i, sheet := range sheets {
		book.Columns[i] = web.Column{Link: r.link(sheet), Page: sheet.Page, Name: sheet.Exercise.Name, MaxScore: sheet.Exercise.MaxScore()}
		reads.Go(func() (err error) {
			book.Columns[i].Standings, err = s.store.Column(r.ctx, r.class.ID, sheet.Page)
			return err
		})
	}
	return book, reads.Wait()
}

func (s *Server) showGradebook(r *request) error {
	book, err := s.gradebook(r)
	if err != nil {
		return err
	}
	if book.Backlog, err = s.store.Backlog(r.ctx, r.class.ID); err != nil {
		return err
	}
	book.Frame = r.frame("gradebook", "Gradebook")
	return r.show(book)
}

func (s *Server) exportGradebook(r *request) error {
	book, err := s.gradebook(r)
	if err != nil {
		return err
	}
	head := []string{"Name", "Login", "Student ID", "Section"}
	for _, column := range book.Columns {
		head = append(head, fmt.Sprintf("%s (%d)", column.Name, column.MaxScore))
	}
	rows := [][]string{append(head, "Total", "Notes")}
	for _, student := range book.Students {
		row := []string{student.Name, student.Login, student.StudentID, student.Section}
		var notes []string
		for _, column := range book.Columns {
			standing, mark := column.Standings[student.UserID], ""
			if standing.Marked {
				mark = web.Number(standing.Score)
			}
			if remarks := web.Remarks(standing); remarks != "" {
				notes = append(notes, column.Name+": "+remarks)
			}
			row = append(row, mark)
		}
		rows = append(rows, append(row, web.Number(book.Total(student.UserID)), strings.Join(notes, ". ")))
	}
	return r.download(r.class.Name+" marks.csv", "text/csv; charset=utf-8", spreadsheet.Write(rows))
}

// filling is another system's export, set beside the gradebook.
type filling struct {
	table  *spreadsheet.Table
	file   web.Carried
	book   web.Gradebook
	people []spreadsheet.Person
}

func (s *Server) readFilling(r *request) (f filling, err error) {
	if f.table, f.file, err = r.table(); err != nil {
		return f, err
	}
	f.book, err = s.gradebook(r)
	for _, m := range f.book.Students {
		f.people = append(f.people, spreadsheet.Person{Login: m.Login, StudentID: m.StudentID, Username: m.Username})
	}
	return f, err
}

func (s *Server) previewFill(r *request) error {
	f, err := s.readFilling(r)
	if err != nil {
		return err
	}
	page := web.FillPreview{Frame: r.frame("gradebook", "Fill in an export"), File: f.file, Exercises: f.book.Columns}
	if page.Backlog, err = s.store.Backlog(r.ctx, r.class.ID); err != nil {
		return err
	}
	for _, column := range f.table.Columns() {
		page.Columns = append(page.Columns, web.FillColumn{Column: column, Guess: guessExercise(column.Heading, f.book.Columns)})
	}
	if page.Columns == nil {
		return invalid("%s has no column for marks. Make the assignment in the other system first, and export again.", f.file.Name)
	}
	matches, labels := f.table.Match(f.people)
	found := map[int]bool{}
	for i, match := range matches {
		if found[match] = true; match < 0 {
			page.Strangers = append(page.Strangers, labels[i])
		}
	}
	for i, student := range f.book.Students {
		if !found[i] {
			page.Missing = append(page.Missing, student.Name)
		}
	}
	page.Matched = len(matches) - len(page.Strangers)
	return r.show(page)
}

// guessExercise finds the exercise that a heading such as "yax (31)" or "Assignment: yax (Real)" names.
func guessExercise(heading string, exercises []web.Column) (page string) {
	for _, e := range exercises {
		for _, name := range []string{e.Name, e.Title} {
			before, after, found := strings.Cut(strings.ToLower(heading), strings.ToLower(name))
			if found && (before == "" || strings.HasSuffix(before, ": ")) && (after == "" || strings.HasPrefix(after, " (") || strings.HasPrefix(after, " [")) {
				return e.Page
			}
		}
	}
	return ""
}

func (s *Server) fill(r *request) error {
	f, err := s.readFilling(r)
	if err != nil {
		return err
	}
	var all []spreadsheet.Marks
	for _, column := range f.table.Columns() {
		chosen := r.FormValue("column-" + strconv.Itoa(column.Index))
		if at := slices.IndexFunc(f.book.Columns, func(c web.Column) bool { return c.Page == chosen }); at >= 0 {
			exercise := f.book.Columns[at]
			all = append(all, spreadsheet.Marks{Column: column, OutOf: float64(exercise.MaxScore), Of: func(person int) (float64, bool) {
				standing := exercise.Standings[f.book.Students[person].UserID]
				return standing.Score, standing.Marked
			}})
		}
	}
	if all == nil {
		return invalid("Choose an exercise for at least one column.")
	}
	filled, err := f.table.Fill(f.people, all)
	if err != nil {
		return err
	}
	return r.download(f.file.Name, "application/octet-stream", filled)
}
