package server

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"stride/server/store"
	"stride/web"
)

func hoursFromNow(hours time.Duration) string {
	return time.Now().UTC().Add(hours * time.Hour).Format(web.FieldTime)
}

// markOf reads a student's mark for yax from the exported gradebook.
func (s *site) markOf(student *client) string {
	s.t.Helper()
	return match(s.t, student.login+`,,,([^,]*),`, s.get(classURL1+"/gradebook/export"))
}

func (s *site) expectMark(student *client, want string) {
	s.t.Helper()
	if got := s.markOf(student); got != want {
		s.t.Errorf("%s has the mark %q, want %q", student.login, got, want)
	}
}

func TestMarksFollowTheTerms(t *testing.T) {
	s := startSite(t, withOwnYax(t), withCopiesOfYax(t, "other"))
	student, idle := s.enrol(classURL1, "student", store.Student), s.enrol(classURL1, "idle", store.Student)
	s.setTerms(termsURL, "deadline", hoursFromNow(-30), "attempts", "2")
	contains(t, student.submit(exerciseURL, s.solution()), "too late to count")
	s.expectMark(student, "")
	s.setTerms(termsURL, "deadline", hoursFromNow(-30), "attempts", "2", "late-days", "3", "late-percent", "10")
	s.expectMark(student, "80")
	s.post(termsURL+"/extensions", "student", student.id, "deadline", hoursFromNow(-2))
	s.expectMark(student, "90")
	s.post(termsURL+"/extensions", "student", "everybody", "deadline", hoursFromNow(2))
	s.expectMark(student, "100")
	s.expectMark(idle, "")

	for range 2 { // as a browser does when it gets no answer
		student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": "package main", "token": "once"})
	}
	contains(t, student.awaitMarks(exerciseURL), "2 of 2 attempts used")
	s.expectMark(student, "100")
	contains(t, student.expect(http.StatusUnprocessableEntity, "POST", exerciseURL+"/attempts", object{}), "every attempt")
	student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution(), "check": true})
	contains(t, student.awaitMarks(exerciseURL), "Check <time", "2 of 2 attempts used")
	s.setTerms(termsURL, "counts", "last", "attempts", "2", "everywhere", "on")
	contains(t, s.get(classURL1+"/exercises/other"), "0 of 2 attempts used")
	s.expectMark(student, "0")
	s.post(termsURL+"/extensions", "student", student.id, "extra-attempts", "1")
	contains(t, student.get(exerciseURL), "2 of 3 attempts used")

	review := classURL1 + "/students/" + student.id + "/exercises/yax"
	contains(t, s.expect(http.StatusUnprocessableEntity, "POST", review, fields("override", "55.5")), "reason")
	s.expect(http.StatusBadRequest, "POST", review, fields("override", "NaN", "reason", "r"))
	s.post(review, "override", "55.5", "reason", "a slip of the hand", "comment", "Nearly")
	s.expectMark(student, "55.5")
	contains(t, student.get(exerciseURL), "55.5 / 100", "Nearly")
	lacks(t, student.get(exerciseURL), "slip of the hand")
	contains(t, s.get(classURL1+"/log"), "Override changed from none to 55.5 (marked 0): a slip of the hand", "Extension granted", "late days from 0 to 3")

	export := "\uFEFFStudent;ID;SIS Login ID;Section;yax (7)\r\n    Points Possible;;;;10,00\r\nS, A;1;" + student.login + ";;\r\nX, Y;2;x;;\r\n"
	preview := s.expect(http.StatusOK, "POST", classURL1+"/gradebook/preview", upload{"canvas.csv", export})
	contains(t, preview, "Row 4: Y X", "<li>idle</li>", `value="exercises/yax" selected`)
	filled := s.expect(http.StatusOK, "POST", classURL1+"/gradebook/fill", carried(t, preview, "column-4", "exercises/yax"))
	if want := strings.Replace(export, ";;\r\nX", ";;5,55\r\nX", 1); filled != want {
		t.Errorf("got %q", filled)
	}
}

// reviseYax changes a file of the exercise, and waits until the server has it.
func (s *site) reviseYax(file, text string) {
	before := s.sheet(exerciseURL).Exercise.Version
	writeFile(s.t, s.config.CourseDir, "exercises/yax/"+file, text)
	eventually(s.t, "the new version", func() bool { return s.sheet(exerciseURL).Exercise.Version != before })
}

func withOwnYax(t *testing.T) func(*Config) {
	hidden, err := os.ReadFile("../exercises/yax/hidden.toml")
	check(t, err)
	return func(config *Config) {
		withCourse(t, map[string]string{"exercises/yax/hidden.toml": string(hidden)})(config)
		check(t, os.CopyFS(config.CourseDir, os.DirFS(testCourse)))
	}
}

func (s *site) previewRegrade(pairs ...string) (address, page string) {
	address = s.post(termsURL+"/regrades", pairs...)
	eventually(s.t, "the preview", func() bool {
		page = s.get(address)
		return strings.Contains(page, "is complete")
	})
	return address, page
}

func TestRegrading(t *testing.T) {
	s := startSite(t, withOwnYax(t))
	gains, loses := s.enrol(classURL1, "gains", store.Student), s.enrol(classURL1, "loses", store.Student)
	doubled := strings.Replace(s.solution(), "*update += ", "*update += 2 * ", 1)
	gains.submit(exerciseURL, doubled)
	loses.submit(exerciseURL, s.solution())
	before := s.markOf(gains)

	s.reviseYax("solution.go", doubled)
	contains(t, s.get(termsURL), "An earlier version of this exercise marked 2 attempts")
	address, preview := s.previewRegrade()
	contains(t, preview, "<td>"+before+"</td><td>100</td><td>100</td>", "<td>100</td><td>"+before+"</td><td>100</td>")
	s.expectMark(gains, before)
	s.post(address, "action", "apply", "never-lower", "on")
	s.expectMark(gains, "100")
	s.expectMark(loses, "100")
	s.expect(http.StatusUnprocessableEntity, "POST", address, fields("action", "apply"))
	contains(t, gains.get(exerciseURL), "Marked again on")
	lacks(t, loses.get(exerciseURL), "Marked again on")

	address, _ = s.previewRegrade("student", loses.id)
	s.post(address, "action", "discard")
	s.expectMark(loses, "100")
	address, preview = s.previewRegrade("student", loses.id)
	contains(t, preview, "1 attempt is complete")
	s.post(address, "action", "apply")
	s.expectMark(loses, before)
}

func TestAFaultyExerciseCostsNoMark(t *testing.T) {
	s := startSite(t, withOwnYax(t))
	s.stop()
	s.start(func(server *Server) { server.marker.retryPause = 0 })
	student, good := s.enrol(classURL1, "student", store.Student), s.solution()
	s.reviseYax("solution.go", strings.Replace(good, "row := 0.0", "row := secretSlip", 1))
	attempts := student.submit(exerciseURL, good)
	contains(t, attempts, "Not marked yet", "costs nothing")
	lacks(t, attempts, "secretSlip")
	s.expectMark(student, "")
	contains(t, s.get(classURL1+"/live"), "1 answer could not be marked", "secretSlip")

	s.reviseYax("solution.go", good)
	eventually(t, "the mark", func() bool { return s.markOf(student) == "100" })
}

func TestARosterIsPreviewedAndThenImported(t *testing.T) {
	s := startSite(t)
	stays, leaves := s.enrol(classURL1, "stays", store.Assistant), s.enrol(classURL1, "leaves", store.Student)
	file := "Class list\n\nE-mail;Name;Section\nnew@example.edu;New;A\n" + strings.ToUpper(stays.login) + ";stays;B\n"
	preview := s.expect(http.StatusOK, "POST", classURL1+"/roster/preview", upload{"r.csv", file + "broken;Broken;A\n"})
	contains(t, preview, "1 to add, 1 to change", "Row 6: &#34;broken&#34; is not an e-mail address")
	lacks(t, s.get(classURL1+"/roster"), "new@example.edu")
	s.send(classURL1+"/roster", carried(t, preview, "remove", "on"))
	leaves.get(classURL1) // nobody is removed on the word of a faulty file
	found := stays.get(classURL1 + "/roster?q=NEW@")
	contains(t, found, "new@example.edu")
	lacks(t, found, leaves.login)

	preview = s.expect(http.StatusOK, "POST", classURL1+"/roster/preview", upload{"r.csv", file})
	contains(t, preview, "0 to add, 0 to change, and 2 already", "remove the 1 student")
	s.send(classURL1+"/roster", carried(t, preview, "remove", "on"))
	leaves.expect(http.StatusNotFound, "GET", classURL1, nil)
}
