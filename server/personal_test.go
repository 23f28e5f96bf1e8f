package server

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"stride/server/store"
)

// unpack returns the names and texts of an export's files, each of which must be a list.
func unpack(t *testing.T, file string) (all string) {
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	check(t, err)
	for _, entry := range archive.File {
		text, err := fs.ReadFile(archive, entry.Name)
		check(t, err)
		check(t, json.Unmarshal(text, &[]object{}))
		all += entry.Name + string(text)
	}
	return all
}

func TestAStudentsExportKeepsHiddenChecksHidden(t *testing.T) {
	s := startSite(t)
	student, other := s.enrol(classURL1, "student", store.Student), s.enrol(classURL1, "OtherName", store.Student)
	other.expect(http.StatusOK, "PUT", answerURL+"/draft", object{"source": "OtherDraft"})
	student.expect(http.StatusOK, "PUT", answerURL+"/draft", object{"source": "if a < b"})
	student.submit(exerciseURL, s.solution())
	s.post(classURL1+"/students/"+student.id+"/exercises/yax", "override", "5", "reason", "StaffOnly", "comment", "ForTheStudent")

	sealed := []string{"Awkward sizes", `"score": 100`, "StaffOnly"}
	own, whole := unpack(t, student.get("/account/export")), unpack(t, s.get("/people/"+student.id+"/export"))
	contains(t, own, "drafts.json", "if a < b", "par.Reduce", "ForTheStudent", "marks.json", `"score": 90`)
	lacks(t, own, sealed...)
	contains(t, whole, append(sealed, "if a < b")...)
	lacks(t, own+whole, "OtherName", "OtherDraft", "password", "token")
	s.setTerms(termsURL, "hidden-checks", "shown")
	contains(t, unpack(t, student.get("/account/export")), sealed[:2]...)
}

func TestBrowserDeletesAnAccountAndAClass(t *testing.T) {
	s := startSite(t)
	leaver, other := s.enrol(classURL1, "Student 1", store.Student), s.enrol(classURL1, "Student 2", store.Student)
	leaver.submit(exerciseURL, "package main // TheirAnswer")
	thread := leaver.post(classURL1+"/questions", "question", "TheirQuestion", "audience", "class")
	other.post(thread+"/replies", "reply", "Fence first.")
	leaver.post(thread+"/replies", "reply", "TheirThanks")

	b := administratorsTab(t, s)
	b.visit("/people?q=student")
	b.link("Student 1")
	b.audit("person")
	b.offline.Store(true)
	b.fill("[name=confirmation]", other.login)
	b.click("main button")
	b.see(".refusal", "Nothing was deleted")
	b.fill("[name=confirmation]", leaver.login)
	b.follow("main button")
	b.see(".flash", "The account is deleted")
	leaver.expect(http.StatusUnauthorized, "GET", lessonURL, nil)
	seen := s.everythingOpenTo(s.client)
	lacks(t, seen, "Student 1", leaver.login, "TheirAnswer", "TheirQuestion", "TheirThanks")
	contains(t, seen, "Student 2", "Fence first.", "account was deleted")
	b.visit(thread)
	b.picture("thread-after-deletion")
	s.expect(http.StatusUnprocessableEntity, "POST", "/people/1/delete", fields("confirmation", "Administrator"))

	b.visit(classURL1 + "/settings")
	b.audit("settings")
	b.fill("[name=confirmation]", "first class")
	b.follow("[action$=delete-class] button")
	b.see("main", "You are in no class")
	other.expect(http.StatusNotFound, "GET", lessonURL, nil)
}
