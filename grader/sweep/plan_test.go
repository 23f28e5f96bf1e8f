package sweep

import (
	"math"
	"slices"
	"strings"
	"testing"

	"stride/grader/results"
	"stride/runtime/protocol"
)

func planOf(directive string, settings ...Setting) (Plan, error) {
	source := "package main\r\n\t" + Directive + " " + directive + "\r\n"
	return NewPlan(protocol.Job{File: protocol.File{Name: "a.go", Source: []byte(source)}}, settings)
}

func TestDirectivesSpanTheirPoints(t *testing.T) {
	for directive, want := range map[string]string{
		"":                                      "",
		"--size n=1..8":                         "/n:1 /n:2 /n:4 /n:8",
		"--size=n=2^4..1e2:4,7,16":              "/n:16 /n:64 /n:100 /n:7",
		"--size n=10..25:+10":                   "/n:10 /n:20 /n:25",
		"--layouts left --size n=3":             "/n:3",
		"--layouts LayoutLeft,right":            "/layout:left /layout:right",
		"--size n=1,2 --size m=3 --set n=5":     "/m:3",
		"--threads 1,2 --spaces serial,threads": "/space:serial /space:threads/threads:1 /space:threads/threads:2",
	} {
		plan, err := planOf(directive)
		var got []string
		for _, p := range plan.points() {
			got = append(got, p.suffix)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v", directive, got, err)
		}
	}
}

func TestFlagsOverrideDirectives(t *testing.T) {
	plan, err := planOf("--size n=1..8 --set m=1 --set k=2", Setting{"size", "n=64"}, Setting{"set", "m=2^3"})
	if points := plan.points(); err != nil || len(points) != 1 || points[0].job.Params["n"]+points[0].job.Params["m"]+points[0].job.Params["k"] != "6482" {
		t.Errorf("got %+v, %v", points, err)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for directive, want := range map[string]string{
		"--sise n=1": "a.go:2:1: a sweep has no option --sise", "--size": "a.go:2:1: --size : want", "--size n=1, 2": `"" is not`,
		"--size n=0..4": "not a whole number", "--size n=8..4": "not a whole", "--size n=1..8:1": "not a whole", "--size n=1.5": "not a whole",
		"--size n=2^99": "not a whole", "--size n=1..1e15:+1": "at most 1000", "--size n=1..99:+1 --size m=1..99:+1": "at most 1000",
		"--layouts up": "want some of [right left]", "--threads 2000": "from 1 to 1024", "--repeats 5..2": "want a count", "right,left": "want an option",
		"--spaces serial --threads 2": "for the threads space", "--balloon 1GiB": "needs --spaces", "--spaces sim,threads": "cannot share",
		"--compare layout": "exactly two values", "--budget 5": "with its unit", "--steady NaN": "percentage",
	} {
		if _, err := planOf(directive); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", directive, err, want)
		}
	}
}

func TestComparedCasesHaveTheSameNames(t *testing.T) {
	for _, directive := range []string{"--compare layouts --layouts right,left", "--compare m --size m=1,2", "--spaces sim --balloon 1MiB"} {
		plan, err := planOf("--size n=1,2 " + directive)
		cases, _ := plan.Cases()
		if err != nil || len(cases) != 2 {
			t.Fatalf("%s: %d cases, %v", directive, len(cases), err)
		}
		if !slices.EqualFunc(cases[0].Plan.points(), cases[1].Plan.points(), func(a, b point) bool {
			differ := a.job.Params["m"] != b.job.Params["m"] || a.job.Conditions.DefaultLayout != b.job.Conditions.DefaultLayout ||
				a.job.Simulator.BalloonBytes != b.job.Simulator.BalloonBytes
			return a.suffix == b.suffix && differ
		}) {
			t.Errorf("%s: got %+v", directive, cases)
		}
	}
}

func measured(name string, gigabytesPerSecond ...float64) *results.Test {
	test := &results.Test{Name: name}
	for _, rate := range gigabytesPerSecond {
		test.Repeats = append(test.Repeats, results.Repeat{Figures: map[string]float64{
			results.RealTime: 1 / rate, results.BytesPerSecond: rate * 1e9, results.FlopsPerSecond: rate * 1e9 / 4,
		}})
	}
	return test
}

func TestCharts(t *testing.T) {
	own := &results.File{
		Context: results.Context{"cpu": "Laptop", "space": "threads", "peak_bytes_per_second_threads": "2e10", "peak_flops_per_second_threads": "4e10"},
		Tests: []*results.Test{
			measured("yAx/rows:64/threads:1", 5), measured("yAx/rows:4/threads:1", 1), measured("yAx/rows:64/threads:4", 9, 10, 14),
			{Name: "yAx/rows:4/threads:4", Error: "failed"},
		},
	}
	recording := &results.File{
		Context: results.Context{"gpu": "Big GPU", "space": "cuda", "date": "2026-01-02T03:04:05Z"},
		Tests:   []*results.Test{measured("yAx/rows:64/layout:left", 2000)},
	}
	kinds, charts := Drawing{Own: []*results.File{own}, Recorded: []*results.File{recording}}.Charts()
	if !slices.Equal(kinds, []Kind{Bandwidth, Scaling, Roofline}) {
		t.Fatal(kinds)
	}
	for i, curves := range []map[string][]protocol.Point{{
		"1 thread": {{X: 4, Y: 1}, {X: 64, Y: 5}}, "4 threads": {{X: 64, Y: 10, Low: 9, High: 14}},
		"Big GPU, LayoutLeft": {{X: 64, Y: 2000}}, "measured limit of threads": {{X: 4, Y: 20}, {X: 64, Y: 20}},
	}, {
		"rows 64": {{X: 1, Y: 1}, {X: 4, Y: 2, Low: 0.2 / (1.0 / 9), High: 0.2 / (1.0 / 14)}}, "ideal": {{X: 1, Y: 1}, {X: 4, Y: 4}},
	}, {
		"Big GPU, LayoutLeft":      {{X: 0.25, Y: 500, Note: "rows 64"}},
		"measured roof of threads": {{X: 0.125, Y: 2.5}, {X: 2, Y: 40}, {X: 8, Y: 40}},
	}} {
		for name, want := range curves {
			if !slices.ContainsFunc(charts[i].Series, func(s protocol.Series) bool { return s.Name == name && slices.EqualFunc(s.Points, want, near) }) {
				t.Errorf("%s has no curve %q through %v: %+v", kinds[i], name, want, charts[i].Series)
			}
		}
	}
	if !charts[0].LogY || !strings.HasPrefix(charts[0].Origin, "Measured here on Laptop. Recorded on Big GPU, 2026-01-02.") {
		t.Errorf("got %+v", charts[0])
	}
}

func near(a, b protocol.Point) bool {
	return a.Note == b.Note && math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y)+math.Abs(a.Low-b.Low)+math.Abs(a.High-b.High) < 1e-9
}

func TestRecordingsCanBeDrawnAndNameTheirHardware(t *testing.T) {
	for _, name := range Recordings() {
		file, err := Recording(name)
		if err != nil {
			t.Fatal(err)
		}
		if chart, ok := (Drawing{Recorded: []*results.File{file}}).Chart(Bandwidth); !ok || strings.Contains(chart.Origin, "unnamed") {
			t.Errorf("%s: got %+v", name, chart)
		}
	}
	if _, err := Recording("../programs/yax"); err == nil {
		t.Error("a recording that does not exist was found")
	}
}
