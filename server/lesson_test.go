package server

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	"stride/internal/need"
	"stride/runtime/protocol"
)

func (s *site) original(id string) string { return s.sheet(lessonURL).Cell(id).Source }

func (s *site) runOriginal(want protocol.Verdict, id string) *run {
	s.t.Helper()
	return s.run(want, lessonURL+"/cells/"+id, s.original(id))
}

func (s *site) needCompiler() {
	s.t.Helper()
	if name, _ := s.config.Sandbox.Machine().Compiler(); name == "" {
		need.NoError(s.t, errors.New("no C compiler was found"))
	}
}

func withBuiltInCourse(config *Config) { config.CourseDir = "" }

// The course's cells are run by stride check.
func TestEveryPageOfTheBuiltInCourseIsServed(t *testing.T) {
	s := startSite(t, withBuiltInCourse)
	course := s.server.course.State()
	for _, sheet := range slices.Concat(course.Sheets, course.Answers) {
		contains(t, s.get(classURL1+"/"+sheet.Page), "<h1")
		if sheet.Lesson != nil {
			contains(t, s.get(classURL1+"/"+sheet.Page+"?slides"), `class="slide"`)
		}
	}
}

func TestACellRunsAfterJustThoseThatItBuildsOn(t *testing.T) {
	s := startSite(t)
	for _, c := range []struct {
		cell    string
		verdict protocol.Verdict
		began   []string
	}{
		{"handles", protocol.OK, []string{"go-basics", "first-view", "handles"}},
		{"bad-index", protocol.Panicked, []string{"bad-index"}},
		{"forgotten-copy", protocol.Flawed, []string{"forgotten-copy"}},
		{"handles", protocol.OK, []string{"handles"}},
	} {
		if began := s.runOriginal(c.verdict, c.cell).began; !slices.Equal(began, c.began) {
			t.Errorf("%s ran %v", c.cell, began)
		}
	}
	contains(t, s.run(protocol.Rejected, lessonURL+"/cells/forgotten-copy", "v").html, "undefined: v")
	looping := s.startRun(lessonURL+"/cells/forgotten-copy", object{"source": endlessLoop}).untilOutput()
	s.expect(http.StatusNoContent, "POST", lessonURL+"/stop", nil)
	looping.finish(protocol.Interrupted)
	s.runOriginal(protocol.Flawed, "forgotten-copy")
	contains(t, s.get(lessonURL), "Recorded on a card that the test made up, not measured here", `href="/classes/1/answers/stale-mirror"`)
	contains(t, s.get(classURL1), "5 of 7")
}
