package server

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"stride/grader"
	"stride/server/store"
)

func (s *Server) exportOwnData(r *request) error { return s.exportData(r, r.user.ID, false) }

func (s *Server) exportPerson(r *request) error {
	user, err := s.person(r)
	if err != nil {
		return err
	}
	return s.exportData(r, user.ID, true)
}

// exportData sends all that is held about a user. Unless it is unsealed, marks are only as the user's own pages show them.
func (s *Server) exportData(r *request, user store.UserID, unsealed bool) error {
	if err := r.take(fileLimit, "downloads"); err != nil {
		return err
	}
	var file bytes.Buffer
	archive := &listArchive{zip: zip.NewWriter(&file)}
	err := s.store.Export(r.ctx, user, unsealed, func(table string, row map[string]any) error { return archive.add(table, row) })
	if err == nil && !unsealed {
		err = s.exportOwnMarks(r, archive)
	}
	if err == nil {
		err = archive.close()
	}
	if err != nil {
		return err
	}
	s.logFor(r.Ctx).Info("an account's data was exported", "account", user)
	return r.download(fmt.Sprintf("stride-account-%d.zip", user), "application/zip", file.Bytes())
}

// exportedMarks is how a user stands in one exercise.
type exportedMarks struct {
	Class    string   `json:"class"`
	Page     string   `json:"page"`
	Score    *float64 `json:"score"`
	OutOf    int      `json:"out_of"`
	Override *float64 `json:"override"`
	// Reports are by the time at which each answer was received.
	Reports map[time.Time]*grader.Report `json:"reports"`
}

func (s *Server) exportOwnMarks(r *request, archive *listArchive) error {
	classes, err := s.store.Memberships(r.ctx, r.user)
	if err != nil {
		return err
	}
	for _, class := range classes {
		inClass := *r
		if err := s.enterClass(&inClass, class.ID); err != nil {
			return err
		}
		for _, sheet := range inClass.exercises() {
			attempts, err := s.attempts(&inClass, sheet, r.user.ID)
			if err != nil {
				return err
			} else if attempts.List == nil {
				continue
			}
			marks := exportedMarks{class.Name, sheet.Page, attempts.Grade.Score, attempts.Known(), attempts.Override, map[time.Time]*grader.Report{}}
			for _, attempt := range attempts.List {
				marks.Reports[attempt.Received.UTC()] = attempt.Report
			}
			if err := archive.add("marks", marks); err != nil {
				return err
			}
		}
	}
	return nil
}

// listArchive is a zip of JSON lists, which are written one after the other.
type listArchive struct {
	zip  *zip.Writer
	name string
	list io.Writer
}

func (a *listArchive) add(name string, item any) (err error) {
	before := ","
	if name != a.name {
		if err := a.endList(); err != nil {
			return err
		}
		before, a.name = "[\n", name
		if a.list, err = a.zip.CreateHeader(&zip.FileHeader{Name: name + ".json", Method: zip.Deflate, Modified: time.Now()}); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(a.list, before); err != nil {
		return err
	}
	encoder := json.NewEncoder(a.list)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(item)
}

func (a *listArchive) endList() (err error) {
	if a.list != nil {
		_, err = io.WriteString(a.list, "]\n")
	}
	return err
}

func (a *listArchive) close() error {
	if err := a.endList(); err != nil {
		return err
	}
	return a.zip.Close()
}
