//go:build !stride_gpu && !stride_sim

package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// member is a thread's part in its team. On a CPU it is the whole team, and has one lane.
type member struct{}

func (member) rank() int                   { return 0 }
func (member) size() int                   { return 1 }
func (member) barrier()                    {}
func (member) single(_ group, body func()) { body() }

func broadcast[T any](_ member, _ group, body func() T) T { return body() }

func runTeams(p *core.Policy, worker, begin, end int, body func(Team)) {
	arena := *(*View2[uint64])(unsafe.Pointer(&p.Teams.Arena))
	row := arena.elementAt(worker * arena.stride[0])
	scratch := scratchState{levels: [2]View0[uint64]{row, row}, first: p.Teams.First, bytes: p.Teams.Bytes}
	for rank := begin; rank < end; rank++ {
		scratch.used = [core.ScratchRegions]int{}
		body(Team{leagueRank: rank, leagueSize: p.Work.End, scratch: &scratch})
	}
}

func nestedFor(r NestedRange, body func(int)) {
	for i := r.begin; i < r.end; i++ {
		body(i)
	}
}

func nestedReduce[T any](r NestedRange, reducer Reducer[T], body func(int, *T)) T {
	update := reducer.Identity
	inAnyOrder(&update)
	nestedFor(r, func(i int) { body(i, &update) })
	return reducer.final(update)
}

func nestedScan[T any](r NestedRange, reducer Reducer[T], body func(int, *T, bool)) T {
	running := reducer.Identity
	nestedFor(r, func(i int) { body(i, &running, true) })
	return reducer.final(running)
}

func rejoin() {}
