package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/runtime/protocol"
	"stride/server/notebook"
)

const (
	secondCellURL = lessonURL + "/cells/first-view"
	endlessLoop   = "import \"fmt\"\nfmt.Println(\"looping\")\nfor {}"
)

func TestEachFailureGivesAShortMessageAndServingGoesOn(t *testing.T) {
	const imports = "import (\"fmt\"; \"stride/runtime/par\")\nvar _, _ = fmt.Sprint, par.Fence\n"
	for _, c := range []struct {
		name, declarations, statements string
		verdict                        protocol.Verdict
		want                           string
	}{
		{"syntax error", "", "x := := 1", protocol.Rejected, "expected"},
		{"type error", "", `fmt.Println(1 + "one")`, protocol.Rejected, "one"},
		{"bad index", "", `par.NewView1[int]("v", 4).Set(4, 1)`, protocol.Panicked, "index 4"},
		{"endless loop", "", "for {}", protocol.TimeLimit, "time limit"},
		{"endless kernel", "", `par.For("k", 2, func(int) { for {} })`, protocol.TimeLimit, "time limit"},
		{"endless recursion", "func down(n int) int { return down(n+1) + 1 }", "down(0)", protocol.StackLimit, "recursion"},
		{"endless output", "", `for { fmt.Println("again and again and again and again") }`, protocol.OutputLimit, "output limit"},
		{"huge View", "", `par.NewView1[float64]("v", 1<<40)`, protocol.MemoryLimit, "memory"},
		{"huge slice", "", "fmt.Println(len(make([]float64, 1<<40)))", protocol.MemoryLimit, "memory"},
		{"forbidden import", `import "os"`, "os.Exit(0)", protocol.Rejected, "os"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := startSite(t, func(config *Config) {
				if c.verdict == protocol.TimeLimit {
					config.Runners.Limits.Time = time.Second
				}
			})
			top := imports + c.declarations + "\n"
			if strings.HasPrefix(c.declarations, "import") {
				top = c.declarations + "\n" + imports
			}
			for _, way := range []struct{ url, file, source, mended string }{
				{firstCellURL, "cell 1", top + c.statements, "1 + 1"},
				{answerURL, "yax.go", "package main; " + top + "func main() { " + c.statements + " }", "package main; func main() {}"},
			} {
				ran := s.run(c.verdict, way.url, way.source)
				if len(ran.html) > 2000 || strings.Contains(ran.html+ran.text, "goroutine") {
					t.Errorf("want a short message, got %s", ran.html)
				}
				contains(t, ran.html, c.want, `data-file="`+way.file+`"`)
				s.run(protocol.OK, way.url, way.mended)
			}
		})
	}
}

func TestStopKeepsDefinitionsAndRestartDropsThem(t *testing.T) {
	s := startSite(t)
	s.run(protocol.OK, firstCellURL, "kept := 42")
	looping := s.startRun(secondCellURL, object{"source": endlessLoop}).untilOutput()
	s.expect(http.StatusNoContent, "POST", lessonURL+"/stop", nil)
	looping.finish(protocol.Interrupted)
	contains(t, s.run(protocol.OK, secondCellURL, "kept + 1").html, "43")

	looping = s.startRun(secondCellURL, object{"source": endlessLoop}).untilOutput()
	s.expect(http.StatusOK, "POST", lessonURL+"/restart", nil)
	looping.finish(protocol.Interrupted)
	contains(t, s.run(protocol.Rejected, firstCellURL, "kept").html, "undefined: kept")
}

func TestLeavingThePageStopsItsRun(t *testing.T) {
	s := startSite(t)
	check(t, s.startRun(secondCellURL, object{"source": endlessLoop}).untilOutput().body.Close())
	s.run(protocol.OK, firstCellURL, "1")
	contains(t, s.get(lessonURL), `data-verdict="interrupted"`)
}

func TestEarlierCellsRunAsThePageHasThem(t *testing.T) {
	s := startSite(t)
	second := func(first string) *run {
		return s.startRun(secondCellURL, object{"source": "base * 2", "earlier": object{"go-basics": first}})
	}
	contains(t, second("base := ").finish(protocol.Rejected).html, "may need something from cell 1")

	looping := second(endlessLoop).untilOutput()
	s.expect(http.StatusNoContent, "POST", lessonURL+"/stop", nil)
	if began := looping.finish(protocol.Interrupted).began; !slices.Equal(began, []string{"go-basics"}) {
		t.Errorf("after Stop, %v had begun", began)
	}
	if began := second(endlessLoop).finish(protocol.Rejected).began; len(began) != 1 {
		t.Errorf("the endless cell was run again: %v", began)
	}
	contains(t, second("base := 21").finish(protocol.OK).html, "42")
}

func TestRedefiningMarksUsersStale(t *testing.T) {
	s := startSite(t)
	s.run(protocol.OK, firstCellURL, "func f() int { return 1 }")
	s.run(protocol.OK, secondCellURL, "f()")
	if got := s.run(protocol.OK, firstCellURL, "func f() int { return 2 }").standings; got["first-view"] != notebook.Stale {
		t.Errorf("after the change: %v", got)
	}
	contains(t, s.get(lessonURL), "standing&#34;:&#34;stale")
	if got := s.run(protocol.OK, secondCellURL, "f()").standings; got["first-view"] != notebook.Current {
		t.Errorf("after running again: %v", got)
	}
}

func TestEachRunChoosesItsSpace(t *testing.T) {
	s := startSite(t)
	for _, space := range protocol.CPUSpaces() {
		request := object{"space": space, "source": "import (\"fmt\"; \"stride/runtime/par\")\nfmt.Print(par.Space())"}
		if got := s.startRun(firstCellURL, request).finish(protocol.OK).text; got != string(space) {
			t.Errorf("asked for %s, ran on %s", space, got)
		}
	}
}

func TestAnotherFamilyOfSpacesRunsEarlierCellsAgain(t *testing.T) {
	s := startSite(t)
	for _, step := range []struct {
		space protocol.Space
		cells int
	}{{protocol.Threads, 2}, {protocol.Serial, 1}, {protocol.Sim, 2}, {protocol.Sim, 1}, {protocol.Threads, 2}} {
		request := object{"space": step.space, "source": "import \"stride/runtime/par\"\nfmt.Print(total, \" \", par.Space())"}
		if ran := s.startRun(secondCellURL, request).finish(protocol.OK); len(ran.began) != step.cells || ran.text != "30 "+string(step.space) {
			t.Errorf("on %s, %v ran and printed %q", step.space, ran.began, ran.text)
		}
	}
}

func TestAnAbsentGPUIsExplainedAndCostsNoDefinitions(t *testing.T) {
	s := startSite(t)
	if s.server.offers(protocol.HIP) {
		t.Skip("this machine has an AMD GPU")
	}
	s.run(protocol.OK, firstCellURL, "kept := 42")
	contains(t, s.startRun(secondCellURL, object{"source": "1", "space": "hip"}).finish(protocol.Unavailable).html, "not available here", "sim")
	contains(t, s.run(protocol.OK, secondCellURL, "kept").html, "42")
}

func TestToolsAndSweepsReportUnderTheCell(t *testing.T) {
	s := startSite(t)
	const kernel = "import \"stride/runtime/par\"\nfunc work() { par.For(\"idle\", par.IntParam(\"n\", 8), func(int) {}) }\nwork()"
	contains(t, s.startRun(firstCellURL, object{"source": kernel, "tools": []protocol.Tool{protocol.Timer}}).finish(protocol.OK).html, "idle")
	s.needCompiler()
	const sweep = "//stride:sweep --size n=8,16 --repeats 3..3\npar.Benchmark(\"swept\", par.Cost{Bytes: 8}, work)"
	ran := s.startRun(secondCellURL, object{"source": sweep, "earlier": object{"go-basics": kernel}}).finish(protocol.OK)
	contains(t, ran.html, "sweep.json")
	contains(t, s.expect(http.StatusBadRequest, "POST", "/api/compare", object{}), "needs a result file")
}

func TestALargeViewIsAHeatMap(t *testing.T) {
	s := startSite(t)
	const source = "import \"stride/runtime/par\"\nv := par.NewView2[int](\"v\", 500, 500)\nv.Set(0, 0, 77)\nv"
	contains(t, s.run(protocol.OK, firstCellURL, source).html, "image/png", "from 0 to 77", "sampled")
}

func TestEditorHelpAnswersWhileACellRuns(t *testing.T) {
	s := startSite(t)
	looping := s.startRun(firstCellURL, object{"source": endlessLoop}).untilOutput()
	ask := func(topic protocol.Topic, source string) (result protocol.Result) {
		request := object{"topic": topic, "source": source, "offset": len(source)}
		check(t, json.Unmarshal([]byte(s.expect(http.StatusOK, "POST", lessonURL+"/cells/bad-index/help", request)), &result))
		return result
	}
	contains(t, fmt.Sprint(ask(protocol.Errors, "grid.At(0, missing)").Diagnostics), "cell 3:1:12: undefined: missing")
	contains(t, fmt.Sprint(ask(protocol.Complete, "grid.Ex").Answer), "Extent")
	contains(t, fmt.Sprint(ask(protocol.Signature, "grid.At(").Answer.Signature), "At(i", "reads an element")
	contains(t, ask(protocol.Format, "x:=1").Answer.Formatted, "x := 1")
	s.stop()
	looping.finish(protocol.Interrupted)
}
