package measure_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"stride/grader/measure"
	"stride/grader/results"
	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

func newLab(t testing.TB) measure.Lab {
	need.Program(t, "cc")
	box, err := sandbox.New(sandbox.Config{CacheDir: t.TempDir()})
	need.NoError(t, err)
	t.Cleanup(box.Close)
	return measure.Lab{Box: box, Limits: sandbox.DefaultLimits()}
}

func cell(name, source string, tools ...protocol.Tool) protocol.Job {
	return protocol.Job{Kind: protocol.Cell, Space: protocol.Threads, File: protocol.File{Name: name, Source: []byte(source)}, Tools: tools}
}

// page collects what a notebook would show.
type page struct {
	kept, live []protocol.Display
	onProgress func(protocol.Progress)
}

func (p *page) report(report protocol.Report) {
	switch display := report.Display; {
	case display == nil:
	case display.Progress == nil:
		p.kept = append(p.kept, *display)
	default:
		if p.live = append(p.live, *display); p.onProgress != nil {
			p.onProgress(*display.Progress)
		}
	}
}

func (p *page) shows(t *testing.T, wanted ...string) {
	t.Helper()
	var text string
	for _, display := range p.kept {
		text += strings.Join(strings.Fields(display.Text), " ") + "\n"
	}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func (p *page) file(t *testing.T) protocol.Attachment {
	t.Helper()
	at := slices.IndexFunc(p.kept, func(display protocol.Display) bool { return display.Files != nil })
	if at < 0 {
		t.Fatal("no file is offered")
	}
	return p.kept[at].Files[0]
}

func (p *page) results(t *testing.T) *results.File {
	t.Helper()
	file, err := results.Parse("sweep", []byte(p.file(t).Text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

const imports = "import \"stride/runtime/par\"\n"

func TestToolsChainInACellAndKnowEarlierCellsViews(t *testing.T) {
	lab, shown := newLab(t), &page{}
	notebook, err := lab.Box.Open(lab.Limits, protocol.Threads)
	if err != nil {
		t.Fatal(err)
	}
	defer notebook.Close()
	notebook.Run(t.Context(), cell("one", imports+`a := par.NewView1[float64]("a", 1000)`), nil)
	result := measure.Run(t.Context(), lab, cell("two", `b := par.NewView1[float64]("b", 1000)
par.PushRegion("step")
par.For("set", 1000, func(i int) { a.Set(i, 1) })
par.DeepCopy(b, a)
par.PopRegion()`, protocol.Tools()...), shown.report, notebook)

	if result.Verdict != protocol.OK {
		t.Fatal(result)
	}
	if got := fmt.Sprint(result.Memory.Spaces); got != "[{HostSpace 16000 16000 [{a one:2:27 1 8000} {b two:1:27 1 8000}]}]" {
		t.Error(got)
	}
	shown.shows(t, "+8000 16000 b", "step region 1", "set for 1", "two:3", "a in HostSpace b in HostSpace 8000", "Context: ")

	type event struct {
		Name, Ph string
		Ts, Dur  float64
	}
	var trace struct{ TraceEvents []event }
	if err := json.Unmarshal([]byte(shown.file(t).Text), &trace); err != nil {
		t.Fatal(err)
	}
	slice := slices.DeleteFunc(trace.TraceEvents, func(e event) bool { return e.Ph != "X" })
	if len(slice) != 3 || slice[0].Name != "step" || slice[1].Ts+slice[1].Dur > slice[2].Ts || slice[2].Ts+slice[2].Dur > slice[0].Ts+slice[0].Dur {
		t.Errorf("the slices do not nest: %+v", slice)
	}
}

const swept = `
n := par.IntParam("n", 1)
A := par.NewView2[float64]("A", n, 8)
par.Benchmark("sum", par.Cost{Bytes: 64 * n}, func() { sum(A) })
`

func sweepLab(t *testing.T) measure.Lab {
	lab := newLab(t)
	lab.Above = []protocol.File{cell("above", imports+`func sum(A par.View2[float64]) float64 {
	if A.Extent(0) == 13 && A.Layout() == par.LayoutLeft {
		panic("unlucky")
	}
	return par.Reduce("sum", A.Extent(0), func(i int, update *float64) { *update += A.At(i, 0) })
}`).File}
	return lab
}

func TestASweptCellStreamsItsChartAndOutlivesAFailedPoint(t *testing.T) {
	shown := &page{}
	result := measure.Run(t.Context(), sweepLab(t), cell("two", "//stride:sweep --size n=13,512 --layouts right,left --repeats 2"+swept), shown.report, nil)
	if result.Verdict != protocol.Panicked || result.Diagnostics[0].File != "above" {
		t.Errorf("got %+v", result)
	}
	if last := shown.live[len(shown.live)-1].Progress; shown.live[0].Chart == nil || last.Done != last.Total {
		t.Errorf("the first progress is %+v, and the last %+v", shown.live[0], last)
	}
	shown.shows(t, "Bandwidth against n", "LayoutRight LayoutLeft", "measured limit of threads")
	var got []string
	for _, test := range shown.results(t).Tests {
		got = append(got, fmt.Sprint(test.Name, " ", len(test.Repeats), test.Error))
	}
	if want := []string{"sum/n:13/layout:right 2", "sum/n:13/layout:left 0panic: unlucky", "sum/n:512/layout:right 2", "sum/n:512/layout:left 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	sent := []protocol.Attachment{shown.file(t)}
	var err error
	if shown.kept, err = measure.CompareFiles(sent, sent); err != nil {
		t.Fatal(err)
	}
	shown.shows(t, "0 improved, 0 regressed", "Mean change +0.0%")
}

func TestAnInterruptKeepsWhatWasMeasured(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	shown := &page{onProgress: func(progress protocol.Progress) {
		if progress.Done == 2 {
			interrupt()
		}
	}}
	result := measure.Run(ctx, sweepLab(t), cell("two", "//stride:sweep --size n=1..2^10"+swept), shown.report, nil)
	if tests := shown.results(t).Tests; result.Verdict != protocol.Interrupted || len(tests) != 2 {
		t.Errorf("got %s, with %d tests", result.Verdict, len(tests))
	}
}

func TestACellCannotAskForMoreThanTheServerAllows(t *testing.T) {
	lab := newLab(t)
	lab.Spaces = protocol.CPUSpaces()
	for directive, want := range map[string]string{
		"--spaces cuda": "no cuda space", "--threads 1024": "the number of cores", "--beside measure.go": "no recording is named", "--json x": "no option --json",
	} {
		result := measure.Run(t.Context(), lab, cell("two", "//stride:sweep "+directive), (&page{}).report, nil)
		if result.Verdict != protocol.Rejected || !strings.Contains(result.Diagnostics[0].Message, want) {
			t.Errorf("%s: got %+v", directive, result)
		}
	}
}
