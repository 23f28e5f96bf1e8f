package sim_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

// Package par's own tests run its feature programs on this space too.
func TestCorrectProgramsPassAndPlantedFaultsAreFound(t *testing.T) {
	type fault struct {
		right, wrong string
		kind         protocol.FindingKind
	}
	const features = "../par/testdata/features/"
	for path, faults := range map[string][]fault{
		"testdata/redblack.go": {
			{"(i+j)%2 == sweep%2 {", "i%2 == sweep%2 {", protocol.DataRace},
			{"team.Barrier()", "", protocol.MissingBarrier},
			{"par.AtomicAdd(warm, 1)", "warm.Set(warm.At() + 1)", protocol.DataRace},
			{"par.Fence()", "", protocol.MissingFence},
			{"par.DeepCopy(u, host)", "", protocol.UnfilledMirror},
			{"par.DeepCopy(host, u)", "", protocol.StaleMirror},
		},
		"../fad/matvec/main.go": {
			{"temporaries.At(team.TeamRank())", "temporaries.At(0)", protocol.MissingBarrier},
			{"fad.Assign(t, fad.Const(0))", "", protocol.Uninitialised},
			{"fad.Assign(t, fad.Add(t,", "fad.Assign(t.Dual, fad.Add(t,", protocol.DataRace},
			{"fad.DeepCopy(q.b, b)", "", protocol.UnfilledMirror},
			{"par.Fence()\n\trate", "rate", protocol.UnfencedTimer},
		},
		features + "teams.go":    {{"team.Barrier()", "", protocol.MissingBarrier}, {"team.SinglePerTeam(func() { *total += sum })", "*total += sum", protocol.RepeatedContribution}},
		features + "dualview.go": {{".SyncDevice()", ".NeedSyncDevice()", protocol.StaleDualView}},
	} {
		t.Run(path, func(t *testing.T) {
			job := fileAt(path)
			job.Params = protocol.Params{"m": "3", "n": "2", "p": "3", "launches": "1"}
			sound(t, job)
			source := string(job.File.Source)
			for _, f := range faults {
				job.File.Source = []byte(strings.Replace(source, f.right, f.wrong, 1))
				if o := run(job); o.Simulation == nil || len(o.Simulation.Findings) == 0 || o.Simulation.Findings[0].Kind != f.kind {
					t.Errorf("with %q for %q, want %s: %s %v", f.wrong, f.right, f.kind, o.Verdict, o.Diagnostics)
				}
			}
		})
	}
}

func TestTheBenchmarksHaveNoFindings(t *testing.T) {
	job := fileAt("../../bench/programs/kernels.go")
	for large, small := range map[string]string{
		"range choose(cpuSizes, gpuSizes)": `range []int{map[string]int{"triad": 999, "dot": 999, "yax-flat": 2048, "yax-teams": 3, "stencil": 8,
			"spmv": 256, "histogram": 1024, "scan": 999, "transpose": 64, "nbody": 64, "dual": 16, "launch": 64}[name]}`,
		"return batch(max(3, int(0.05/each)))": "return each",
		"warm < 0.03":                          "count < 2",
	} {
		if !bytes.Contains(job.File.Source, []byte(large)) {
			t.Fatalf("the benchmarks no longer have %q, so they cannot be made small", large)
		}
		job.File.Source = bytes.Replace(job.File.Source, []byte(large), []byte(small), 1)
	}
	if s := sound(t, job).Simulation; len(s.Kernels) < 12 || !s.Timed || s.Gaps != nil {
		t.Errorf("%d kernels ran; timed: %v; gaps: %q", len(s.Kernels), s.Timed, s.Gaps)
	}
}

func TestReportsDoNotDependOnTheMachine(t *testing.T) {
	job := fileAt("testdata/redblack.go")
	job.File.Source = []byte(strings.Replace(string(job.File.Source), "team.Barrier()", "", 1))
	first := run(job)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	second := run(job)
	expect(t, "report", second.Simulation, first.Simulation)
	expect(t, "output", second.output, first.output)
}

func TestLargeProgramsAreRefusedEarly(t *testing.T) {
	for body, want := range map[string]string{
		`x := par.NewView1[int8]("x", 1e8); par.For("fill", 1e8, func(i int) { x.Set(i, 1) })`:                                  `kernel "fill" would need about 250 million; about 79`,
		`x := par.NewView1[int8]("x", 1e8); par.For("sparse", 1e6/2, func(i int) { x.Set(199*i, 1) })`:                          "such iterations would fit",
		`par.For("idle", par.TeamPolicy(1e6, par.Auto), func(par.Team) {})`:                                                     "such teams would fit",
		`par.ReduceWith("most", 1e9, par.Max[int](), func(i int, u *int) { *u = max(*u, i) })`:                                  "such iterations would fit",
		`h := par.NewView1[int8]("h", 1e8, par.HostSpace); for i := range h.Size() { h.Set(i, 1) }`:                             "of its 100000000 turns would fit",
		`x := par.NewView1[int]("x", 1000); for i := 0; i < 1e6; i += 2 { par.For("step", 1000, func(i int) { x.Set(i, 1) }) }`: "of its 500000 turns would fit",
		`x := par.NewView1[int]("x", 1e6); for range 100 { par.For("step", 1e6, func(i int) { x.Set(i, x.At(i)+1) }) }`:         "in each of 100 turns",
		`f := par.NewView0[int]("f"); par.For("wait", 2, func(i int) { for f.Set(i); f.At() == 0; {} })`:                        "a million times and nothing else",
	} {
		o := run(mainOf(strings.NewReplacer("1e8", "100_000_000", "1e6", "1_000_000", "1e9", "1_000_000_000").Replace(body)))
		if o.Verdict != protocol.TimeLimit || !strings.Contains(o.Diagnostics[0].Message, want) || o.Diagnostics[0].Line != 1 || len(o.Simulation.Gaps) == 0 {
			t.Errorf("%s: %v, with the gaps %q; want %s", o.Verdict, o.Diagnostics, o.Simulation.Gaps, want)
		}
	}
}

func TestCellsShareViewsAndSurviveAHalt(t *testing.T) {
	s := open()
	defer s.close()
	for i, cell := range []struct {
		source  string
		verdict protocol.Verdict
		want    string
	}{
		{`import "stride/runtime/par"; x := par.NewView1[int]("x", 4); h := x.MirrorView(); m := par.NewView0[int]("m", par.SharedSpace)`, protocol.OK, ""},
		{`par.For("init", 4, func(i int) { x.Set(i, 7); m.Set(1) })`, protocol.OK, ""},
		{`m.At()`, protocol.OK, "1"},
		{`x`, protocol.OK, "7"},
		{`h.At(0)`, protocol.Flawed, `wrote to view "x" on line 1 of cell 1`},
		{`par.For("stuck", par.TeamPolicy(1, 4), func(t par.Team) { if t.TeamRank() < 2 { t.Barrier() } })`, protocol.Flawed, "only 2 of the 4"},
		{`par.For("bad", par.TeamPolicy(1, 4), func(t par.Team) { t.Barrier(); x.At(2*t.TeamRank()) })`, protocol.Panicked, "index 4"},
		{`par.Reduce("sum", par.TeamPolicy(1, 4), func(t par.Team, u *int) { t.Barrier(); *u += x.At(t.TeamRank()) })`, protocol.OK, "28"},
	} {
		o := s.run(protocol.Job{Kind: protocol.Cell, File: protocol.File{Name: fmt.Sprint("cell ", i), Source: []byte(cell.source)}})
		if got := o.output + fmt.Sprint(o.Diagnostics); o.Verdict != cell.verdict || !strings.Contains(got, cell.want) {
			t.Errorf("cell %d: %s, %s; want %s, %s", i, o.Verdict, got, cell.verdict, cell.want)
		}
	}
}

// BenchmarkCheck is a whole check of yᵀAx, from source to report, at an exercise's size and at ten times that.
func BenchmarkCheck(b *testing.B) {
	const setup = `const n, m = %d, 201
A, x, y := par.NewView2[float64]("A", n, m), par.NewView1[float64]("x", m), par.NewView1[float64]("y", n)
h := A.MirrorView()
for j := range n { for i := range m { h.Set(j, i, 1) } }
par.DeepCopy(A, h)
`
	for _, kernel := range [][2]string{
		{"range", `par.Reduce("yAx", n, func(j int, u *float64) { row := 0.0; for i := range m { row += A.At(j, i) * x.At(i) }; *u += y.At(j) * row })`},
		{"teams", `par.Reduce("yAx", par.TeamPolicy(n, par.Auto), func(t par.Team, u *float64) {
			j := t.LeagueRank()
			row := par.NestedReduce(par.TeamThreadRange(t, m), func(i int, u *float64) { *u += A.At(j, i) * x.At(i) })
			t.SinglePerTeam(func() { *u += y.At(j) * row }) })`},
	} {
		for _, rows := range []int{199, 1990} {
			b.Run(fmt.Sprintf("%s/%dx201", kernel[0], rows), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					sound(b, mainOf(fmt.Sprintf(setup, rows)+kernel[1]))
				}
			})
		}
	}
}
