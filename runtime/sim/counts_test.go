package sim_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func countsOf(t *testing.T, o outcome, kernel, view string) protocol.ViewCounts {
	t.Helper()
	for _, k := range o.Simulation.Kernels {
		for _, v := range k.Views {
			if k.Label == kernel && strings.HasPrefix(v.Label, view) {
				return v
			}
		}
	}
	t.Fatalf("no counts for %s in %s: %+v", view, kernel, o.Simulation.Kernels)
	return protocol.ViewCounts{}
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

const rowSums = `A := par.NewView2[float64]("A", 128, 32, par.%s)
par.Reduce("rows", 128, func(j int, u *float64) { for i := range 32 { *u += A.At(j, i) } })
par.Reduce("teams", par.TeamPolicy(128, 32), func(team par.Team, u *float64) {
	par.NestedFor(par.TeamThreadRange(team, 32), func(i int) { *u += A.At(team.LeagueRank(), i) })
})`

func TestALayoutSuitsOneProcessor(t *testing.T) {
	const elements = 128 * 32
	for _, c := range []struct {
		layout, kernel        string
		lanes, sectors, lines int64
	}{
		{"LayoutLeft", "rows", 32, 8, elements}, {"LayoutRight", "rows", 32, 32, elements / 8},
		{"LayoutLeft", "rows", 64, 16, elements}, {"LayoutRight", "rows", 64, 64, elements / 8},
		{"LayoutLeft", "teams", 32, 32, elements}, {"LayoutRight", "teams", 32, 8, elements / 8},
	} {
		job := mainOf(fmt.Sprintf(rowSums, c.layout))
		job.Simulator.WarpLanes = int(c.lanes)
		A, what := countsOf(t, sound(t, job), c.kernel, "A"), fmt.Sprint(c)
		requests := elements / c.lanes
		expect(t, what, A.Loads, protocol.Traffic{Requests: requests, Sectors: requests * c.sectors, Fewest: elements / 4})
		expect(t, what, []int64{A.Reads, A.CacheLines, A.BytesUsed}, []int64{elements, c.lines, 8 * elements})
	}
}

func TestLanesRejoinAfterTheyDiverge(t *testing.T) {
	o := sound(t, mainOf(`A := par.NewView2[float64]("A", 32, 8)
par.Reduce("triangle", 32, func(j int, u *float64) {
	for range j % 3 { *u++ }
	for i := range 8 { if j >= 4*i { *u += A.At(j, i) } }
})
par.Reduce("staggered", 32, func(j int, u *float64) { for i := range 8 { if j/4 == i { *u += A.At(j, i) } } })`))
	expect(t, "triangle", countsOf(t, o, "triangle", "A").Loads, protocol.Traffic{Requests: 8, Sectors: 36, Fewest: 36})
	expect(t, "staggered", countsOf(t, o, "staggered", "A").Loads, protocol.Traffic{Requests: 8, Sectors: 8, Fewest: 8})
}

func TestBankConflictsAndCollisions(t *testing.T) {
	for stride, conflicts := range map[int]int64{0: 0, 1: 0, 2: 1, 3: 0, 8: 7, 32: 31} {
		o := sound(t, mainOf(fmt.Sprintf(`par.For("k", par.TeamPolicy(1, 32).TeamScratch(0, 4096), func(team par.Team) {
			par.NewScratch1[float32](team.TeamScratch(0), 1024).Set(%d*team.TeamRank(), 1) })`, stride)))
		s := countsOf(t, o, "k", "scratch")
		expect(t, fmt.Sprint("stride ", stride), []int64{s.BankRequests, s.BankConflicts}, []int64{1, conflicts})
	}
	o := sound(t, mainOf(`bins := par.NewView1[int]("bins", 4)
par.For("add", 64, func(i int) { par.AtomicAdd(bins.Element(i%4), 1) })
par.For("or", 64, func(i int) { par.AtomicOr(bins.Element(i%2), i) })`))
	add, or := countsOf(t, o, "add", "bins"), countsOf(t, o, "or", "bins")
	expect(t, "add", []int64{add.Atomics, add.Collisions, add.Hottest}, []int64{64, 56, 16})
	expect(t, "or", []int64{or.Atomics, or.Collisions, or.Hottest}, []int64{64, 60, 32})
}

func TestCopiesAndManagedPages(t *testing.T) {
	const pages, page = 16, protocol.ManagedPageBytes
	job := mainOf(`d := par.NewView1[int32]("d", 100)
par.DeepCopy(d, d.MirrorViewAndCopy())
par.DeepCopy(d.Mirror(), d)
x := par.NewView1[float64]("x", 16*512, par.SharedSpace)
for i := range x.Size() { x.Set(i, 1) }
for range 3 { par.Reduce("sum", x.Size(), func(i int, u *float64) { *u += x.At(i) }) }
fmt.Println(x.At(x.Size()-1), d.Size())`)
	s := sound(t, job).Simulation
	expect(t, "with room", []int64{s.BytesToDevice, s.BytesToHost, s.PagesMigrated, s.PagesEvicted}, []int64{400, 800, pages + 1, 0})

	// With room for half, each pass evicts every page before it is used again.
	job.Simulator.BalloonBytes = protocol.SimulatedMemoryBytes - pages/2*page - 400
	o := sound(t, job)
	expect(t, "under a balloon", []int64{o.Simulation.PagesMigrated, o.Simulation.PagesEvicted}, []int64{3*pages + 3*pages - pages/2 + 1, 3*pages - pages/2})
	expect(t, "brought in by the kernel", countsOf(t, o, "sum", "x").PagesMigrated, 3*pages)
	expect(t, "advice", o.Simulation.Advice[0].Kind, protocol.Thrashing)

	job.Simulator.BalloonBytes = protocol.SimulatedMemoryBytes - 300
	expect(t, "with no room for a View", run(job).Verdict, protocol.MemoryLimit)
	job.Simulator.BalloonBytes = protocol.SimulatedMemoryBytes
	expect(t, "with no room at all", run(job).Verdict, protocol.Unavailable)
}

func TestEventsCarryTheCounts(t *testing.T) {
	job := mainOf(`x, bins := par.NewView1[int]("x", 64), par.NewView1[int]("bins", 2)
h := x.MirrorView()
h.Set(1, h.At(0))
scatter := par.NewScatterView(bins, par.ScatterMax)
par.For("k", par.TeamPolicy(2, 32).TeamScratch(0, 8), func(team par.Team) {
	i := 32*team.LeagueRank() + team.TeamRank()
	scatter.Access().Element(0).Max(x.At(i))
	par.AtomicAdd(bins.Element(1), 1)
	par.NewScratch0[int](team.TeamScratch(0)).Set(i)
})`)
	job.Tools = []protocol.Tool{protocol.EventLog}
	events := run(job).events
	of := func(kind protocol.EventKind) protocol.Event {
		return events[slices.IndexFunc(events, func(e protocol.Event) bool { return e.Kind == kind })]
	}
	x := events[0].View
	expect(t, "host code", of(protocol.HostCode).Accesses, []protocol.Access{{View: x + 2, Reads: 1, Writes: 1}})
	expect(t, "finding", of(protocol.Found).Label, string(protocol.MissingBarrier))
	expect(t, "launch", of(protocol.ParallelFor), protocol.Event{
		Kind: protocol.ParallelFor, Label: "k", Iterations: 2, Policy: protocol.TeamPolicy, TeamSize: 32, VectorLength: 1, ScratchWrites: 64,
		Accesses: []protocol.Access{
			{View: x, Reads: 64, PeakReads: 32, Requests: 2, Sectors: 16},
			{View: x + 1, Atomics: 64, Scatters: 64, PeakReads: 64, Requests: 6, Sectors: 6},
		},
	})
}

func TestARaceCanBeReplayed(t *testing.T) {
	o := run(mainOf(`sum := par.NewView1[int]("sum", 3)
par.Fill(sum, 10)
par.For("add", 5, func(i int) { old := sum.At(2)
sum.Set(2, old+i+1) })`))
	race := o.Simulation.Findings[0].Race
	var story []string
	for _, side := range race.Sides {
		for _, step := range side.Steps {
			story = append(story, fmt.Sprint(side.Who, " ", step.Op, " ", step.Value, " line ", step.Position.Line))
		}
	}
	expect(t, "start", race.Element+" "+race.Initial, "sum(2) 10")
	expect(t, "steps", story, []string{"iteration 0 read 10 line 3", "iteration 0 write 11 line 4", "iteration 1 read 11 line 3", "iteration 1 write 13 line 4"})
}
