package sim_test

import (
	"go/token"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
	"stride/runtime/sim"
)

// native runs bodies that are written in Go.
type native struct{}

func (native) Coroutine(run func(pause func() bool)) (resume func() bool, stop func()) {
	next, stop := iter.Pull(func(yield func(struct{}) bool) { run(func() bool { return yield(struct{}{}) }) })
	return func() bool { _, paused := next(); return paused }, stop
}

func (native) Attempt(work func()) bool { work(); return true }

// A deed is an access to the one element, by a lane, after so many barriers and then so many vector ranges.
type deed struct {
	team, thread, lane, barriers, ranges int
	op                                   sim.Op
}

// races is the definition, which looks at every pair.
func races(a, b deed) bool {
	harmless := a.op == b.op && a.op != sim.Write
	sameThread := a.team == b.team && a.thread == b.thread
	return !harmless && (a.team != b.team || a.barriers == b.barriers && (!sameThread || a.ranges == b.ranges && a.lane != b.lane))
}

func findsRace(deeds []deed) bool {
	const size = 2
	d := sim.New(native{}, func(token.Pos) (protocol.Position, bool) { return protocol.Position{}, false })
	must(0, d.Begin(sim.Options{}))
	core.Configure(core.Config{GPU: d, Simulator: d})
	defer core.Configure(core.Config{})
	var element core.Header
	core.Allocate(core.Handle{View: unsafe.Pointer(&element), ElementSize: 8}, "x", core.Properties{})
	asked := core.Policy{Work: core.Work{End: size}, Teams: core.Teams{Size: size, Lanes: size}}
	var policy core.Policy
	core.Prepare(&policy, "k", unsafe.Pointer(&asked), unsafe.Sizeof(asked), nil)

	d.For("k", &policy, sim.Body{Call: func(team, _ unsafe.Pointer, _ bool) {
		for step := range size * size {
			d.NestedFor(sim.Range{Among: sim.ThreadLanes, End: size}, sim.Body{Call: func(lane, _ unsafe.Pointer, _ bool) {
				for _, one := range deeds {
					if one != (deed{*(*int)(team), d.TeamRank(), *(*int)(lane), step / size, step % size, one.op}) {
						continue
					}
					value := *(*int)(element.Data)
					if one.op != sim.Read {
						value++
					}
					d.Access(one.op, element.Memory, element.Data, unsafe.Pointer(&value), reflect.Int)
					*(*int)(element.Data) = value
				}
			}})
			if step%size == size-1 {
				d.Barrier()
			}
		}
	}})
	return slices.ContainsFunc(d.End(true).Findings, func(f protocol.Finding) bool { return f.Race != nil })
}

func TestARaceIsFoundIfAndOnlyIfThereIsOne(t *testing.T) {
	random, racy := rand.New(rand.NewPCG(6, 6)), 0
	const trials = 4000
	for range trials {
		deeds, teams := make([]deed, 2+random.IntN(4)), 1+random.IntN(4)/3
		for i := range deeds {
			op := [...]sim.Op{sim.Read, sim.Read, sim.Write, sim.AtomicAdd}[random.IntN(4)]
			deeds[i] = deed{random.IntN(teams), random.IntN(2), random.IntN(2), random.IntN(2), random.IntN(2), op}
		}
		want := slices.ContainsFunc(deeds, func(a deed) bool { return slices.ContainsFunc(deeds, func(b deed) bool { return races(a, b) }) })
		if findsRace(deeds) != want {
			t.Fatalf("%+v: want a race: %v", deeds, want)
		}
		if want {
			racy++
		}
	}
	if racy < trials/5 || racy > trials*4/5 {
		t.Errorf("%d of %d trials have a race, so one side is hardly tested", racy, trials)
	}
}
