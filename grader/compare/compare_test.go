package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stride/grader/results"
)

func timed(name string, seconds ...float64) *results.Test {
	test := &results.Test{Name: name, Threads: 2}
	for _, time := range seconds {
		test.Repeats = append(test.Repeats, results.Repeat{Figures: map[string]float64{results.RealTime: time, results.BytesPerSecond: 1 / time}})
	}
	return test
}

func fileOf(tests ...*results.Test) *results.File {
	return &results.File{Name: "file", Context: results.Context{"num_cpus": 2}, Tests: tests}
}

func caseOf(tests ...*results.Test) Case { return NewCase([]*results.File{fileOf(tests...)}) }

func compared(t *testing.T, before, after Case, metric string) *Report {
	t.Helper()
	report, err := Compare(before, after, Options{Metric: metric, MinChange: DefaultMinChange})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestVerdicts(t *testing.T) {
	steady := []float64{1, 1.01, 0.99, 1.02, 0.98}
	scaled := func(factor float64) (times []float64) {
		for _, time := range steady {
			times = append(times, factor*time)
		}
		return times
	}
	for name, c := range map[string]struct {
		before, after []float64
		want          Verdict
	}{
		"the same":            {steady, steady, Unchanged},
		"a fifth slower":      {steady, scaled(1.2), Regressed},
		"a fifth faster":      {steady, scaled(0.8), Improved},
		"a drift":             {steady, scaled(1.045), Unchanged},
		"three repeats":       {steady[:3], scaled(1.2)[:3], Regressed},
		"equal repeats":       {[]float64{1, 1}, []float64{2, 2}, Regressed},
		"one repeat":          {steady[:1], scaled(2), TooFew},
		"a wide spread":       {[]float64{1, 2, 1.4, 0.7, 1.1}, []float64{1.3, 2.2, 0.9, 1.5, 1}, TooNoisy},
		"an outlier":          {steady, []float64{1.03, 1.031, 1.032, 1.033, 9}, TooNoisy},
		"a mean against rank": {steady, []float64{0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 9}, TooNoisy},
	} {
		if got := compared(t, caseOf(timed("a", c.before...)), caseOf(timed("a", c.after...)), "").Tests[0]; got.Verdict != c.want {
			t.Errorf("%s: got %s, want %s", name, got.Verdict, c.want)
		}
	}
	if got := compared(t, caseOf(timed("a", steady...)), caseOf(timed("a", scaled(2)...)), results.BytesPerSecond).Tests[0]; got.Verdict != Regressed {
		t.Errorf("half the bandwidth is %s", got.Verdict)
	}
}

// The noise is skewed, with an occasional stall, as timings are.
func TestNoiseIsSeldomAChangeAndASlowdownIsNeverAnImprovement(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(level, spread float64) Case {
		times := make([]float64, 10)
		for i := range times {
			if times[i] = level * math.Exp(spread*random.NormFloat64()); random.IntN(100) == 0 {
				times[i] *= 1.3
			}
		}
		return caseOf(timed("a", times...))
	}
	const trials = 400
	for _, spread := range []float64{0.01, 0.05, 0.15, 0.5} {
		same, slower := map[Verdict]int{}, map[Verdict]int{}
		for range trials {
			same[compared(t, draw(1, spread), draw(1, spread), "").Tests[0].Verdict]++
			slower[compared(t, draw(1, spread), draw(1.2, spread), "").Tests[0].Verdict]++
		}
		if same[Improved]+same[Regressed] > trials*6/100 || slower[Improved]+slower[Unchanged] > trials/50 ||
			spread <= 0.05 && slower[Regressed] < trials*97/100 {
			t.Errorf("spread %v: with no change %v, and with a slowdown %v", spread, same, slower)
		}
	}
}

func TestLoadMakesEvenAClearDifferenceTooNoisy(t *testing.T) {
	loaded := timed("a", 2, 2.01, 2.02, 2.03, 2.04)
	for _, repeat := range loaded.Repeats {
		repeat.Figures[results.OtherBusyCPUs] = 1
	}
	report := compared(t, caseOf(timed("a", 1, 1.01, 1.02, 1.03, 1.04)), caseOf(loaded), "")
	if failed, undecided := report.Gate(0.1); report.Tests[0].Verdict != TooNoisy || failed != nil || len(undecided) != 1 || len(report.Warnings) != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestAForeignFileShowsLoadByItsAverageAndItsWaiting(t *testing.T) {
	for load, want := range map[float64]Verdict{0.5: Regressed, 3: TooNoisy} {
		waiting := timed("a", 2, 2.01, 2.02, 2.03, 2.04)
		for _, repeat := range waiting.Repeats {
			repeat.Figures[results.CPUTime] = 1
		}
		after := caseOf(waiting)
		after.Files[0].Context["load_avg"] = []any{load, 0.0, 0.0}
		if got := compared(t, caseOf(timed("a", 1, 1.01, 1.02, 1.03, 1.04)), after, "").Tests[0].Verdict; got != want {
			t.Errorf("under a load of %v: got %s", load, got)
		}
	}
}

func TestOneUnluckyFileIsNoChange(t *testing.T) {
	files := func(levels ...float64) (files []*results.File) {
		for _, level := range levels {
			files = append(files, fileOf(timed("a", slices.Repeat([]float64{level, level + 0.001}, 10)...)))
		}
		return files
	}
	if got := compared(t, NewCase(files(1, 1.02, 1.15)), NewCase(files(1.01, 1.16, 1.17)), "").Tests[0]; got.Verdict == Regressed {
		t.Errorf("got %s with p %v", got.Verdict, *got.P)
	}
}

func TestSummariesAndWhatOnlyOneSideHas(t *testing.T) {
	before := caseOf(timed("sort/1", 1, 1), timed("sort/2", 4, 4), timed("copy", 1, 1), timed("gone", 1), timed("breaks", 1))
	after := caseOf(timed("sort/1", 2, 2), timed("sort/2", 2, 2), timed("copy", 8, 8), timed("added", 1), &results.Test{Name: "breaks", Error: "no memory"})
	after.Files[0].Context = results.Context{"num_cpus": 2, "OMP_NUM_THREADS": "4", "date": "later"}
	report := compared(t, before, after, "")
	var text string
	for _, display := range report.Displays() {
		text += strings.Join(strings.Fields(display.Text), " ") + " "
	}
	for _, want := range []string{
		"sort 2 1 1 0 0 +25.0% +0.0%", "copy 1 0 1 0 0 +700.0% +700.0%", "1 improved, 2 regressed", "Mean change +250.0%, geometric mean +100.0%",
		"Only in file: gone Only in file: added", "Failed: breaks in file: no memory",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], `OMP_NUM_THREADS is unset in file, and "4" in file`) {
		t.Errorf("got %q", report.Warnings)
	}
	if failed, _ := report.Gate(1.5); !slices.Equal(failed, []string{"breaks", "copy"}) {
		t.Errorf("the gate failed %q", failed)
	}
}

func TestGroups(t *testing.T) {
	groups, err := ParseGroups("g.csv", []byte("\ufeff# families\r\n*sort*, ordering,\r\n,,\r\n\"pair<int, int>\",pairs\r\ncopy,moving"))
	if err != nil {
		t.Fatal(err)
	}
	for test, want := range map[string]string{"BM_sort_big/8": "ordering", "pair<int, int>/2": "pairs", "copy/1": "moving", "copyN/1": "copyN"} {
		if got := groups.Of(test); got != want {
			t.Errorf("%s is in %s, want %s", test, got, want)
		}
	}
	for text, want := range map[string]string{"": "g.csv: the file is empty", "a,b\nc d\n": "g.csv:2: want", "\"a,b": "g.csv: parse error"} {
		if _, err := ParseGroups("g.csv", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestGroupsThatMatchNothingAreWarnedOf(t *testing.T) {
	file, err := results.Parse("a.json", []byte(`{"benchmarks": [{"name": "sort/8", "real_time": 1, "cpu_time": 1, "time_unit": "ns"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	side := NewCase([]*results.File{file})
	for text, want := range map[string]bool{"sort,ordering": false, "ordering,sort": true} {
		groups, _ := ParseGroups("g.csv", []byte(text))
		report, err := Compare(side, side, Options{Groups: groups})
		if err != nil || strings.Contains(strings.Join(report.Warnings, ""), "file of groups") != want {
			t.Errorf("%q: got %+v, %v", text, report, err)
		}
	}
}
