package server

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"stride/grader/measure"
	"stride/internal/need"
	"stride/lessons"
	"stride/runtime/protocol"
	"stride/sandbox"
)

func (s *site) lesson() *lessons.Lesson { return s.sheet(lessonURL).Lesson }

func (s *site) original(id string) string {
	return s.sheet(lessonURL).Cell(id).Source
}

func (s *site) runOriginal(want protocol.Verdict, id string) *run {
	s.t.Helper()
	return s.run(want, lessonURL+"/cells/"+id, s.original(id))
}

func (s *site) needCompiler() {
	s.t.Helper()
	const probe = "import (\"fmt\"; \"stride/runtime/par\")\nfmt.Print(par.Compiled())"
	if s.run(protocol.OK, firstCellURL, probe).text != "true" {
		need.NoError(s.t, errors.New("no C compiler was found"))
	}
	s.expect(http.StatusOK, "POST", lessonURL+"/restart", nil)
}

func (s *site) compiles() bool {
	name, _ := s.server.config.Sandbox.Compiler()
	return name != ""
}

func (s *site) verdictOf(cell *lessons.Cell) protocol.Verdict {
	switch {
	case measure.IsSweep([]byte(cell.Source)) && !s.compiles():
		return protocol.Unavailable
	case cell.FailsWith != "":
		return protocol.Flawed
	case cell.Fails:
		return protocol.Panicked
	}
	return protocol.OK
}

// runWholeLesson runs each cell in turn, and checks that it shows what the text beside it says.
func runWholeLesson(t *testing.T, s *site, machineDependent map[string]string) {
	shows := map[string]string{
		"go-basics":      `(?s)is 30\n.*7\.5`,
		"first-view":     `<td>22</td><td>23</td>`,
		"bad-index":      `cell 3:1:\d+.*grid.*index 3`,
		"handles":        `first: 99  backup: 0`,
		"first-kernel":   `<td>49</td>`,
		"first-reduce":   `sum: 140`,
		"mirrors":        `before DeepCopy, a kernel finds 6`,
		"forgotten-copy": `href="/classes/1/answers/stale-mirror"`,
		"strides":        `LayoutRight next row: 4  next column: 1\nLayoutLeft  next row: 1  next column: 3`,
		"measure":        `Memory peak [\d,]+ kB`,
	}
	for _, cell := range s.lesson().Cells {
		ran := s.runOriginal(s.verdictOf(cell), cell.ID)
		pattern := shows[cell.ID] + machineDependent[cell.ID]
		if pattern == "" || !regexp.MustCompile(pattern).MatchString(ran.text+ran.html) {
			t.Errorf("cells %v do not show %q:\n%s%.1500s", ran.began, pattern, ran.text, ran.html)
		}
	}
}

func TestEveryCellOfTheLesson(t *testing.T) {
	s := startSite(t)
	s.needCompiler()
	runWholeLesson(t, s, map[string]string{
		"compare": `LayoutRight: [\d.]+ GB/s\nLayoutLeft:  [\d.]+ GB/s`,
		"sweep":   `(?s)<progress.*Measured here.*image/svg.*LayoutRight.*LayoutLeft.*2,097,152.*Roofline`,
		"peak":    `(?s)>\s*15<.*with 96 MiB in Views`,
	})
}

func TestEveryCellOfTheLessonWithNoCompiler(t *testing.T) {
	s := startSite(t, withSandbox(t, sandbox.Config{Compiler: "none"}))
	runWholeLesson(t, s, map[string]string{"compare": `interpreted`, "sweep": `there is no C compiler`, "peak": `>\s*15<`})
}

func TestAnyCellMayBeRunFirst(t *testing.T) {
	s := startSite(t, withSandbox(t, sandbox.Config{Compiler: "none"}))
	var buildsOn []string
	for _, cell := range s.lesson().Cells {
		s.expect(http.StatusOK, "POST", lessonURL+"/restart", nil)
		alone := cell.Alone || measure.IsSweep([]byte(cell.Source))
		if began := s.runOriginal(s.verdictOf(cell), cell.ID).began; !alone && !slices.Equal(began, append(buildsOn, cell.ID)) || alone && len(began) != 1 {
			t.Errorf("%s ran %v, want %v and itself", cell.ID, began, buildsOn)
		}
		if !cell.Aside {
			buildsOn = append(buildsOn, cell.ID)
		}
	}
}
