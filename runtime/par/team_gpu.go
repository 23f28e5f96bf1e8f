//go:build stride_gpu

package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// member is a thread's part in its team, which is a block. The hardware knows the rest.
type member struct{}

func (member) rank() int { return thread() }
func (member) size() int { return threads() }
func (member) barrier()  { syncBlock() }

// place is this lane's number in a group, and the group's size.
func (g group) place() (at, size int) {
	switch g {
	case teamThreads:
		return thread(), threads()
	case threadLanes:
		return lane(), lanes()
	}
	return laneInBlock(), threads() * lanes()
}

// single keeps a thread's lanes together, since all of them run the code on either side of it.
func (member) single(among group, body func()) {
	syncLanes(lanes())
	if at, _ := among.place(); at == 0 {
		body()
	}
	syncLanes(lanes())
}

func broadcast[T any](m member, among group, body func() T) (value T) {
	m.single(among, func() { value = body() })
	if among == threadLanes {
		return shuffle(value, 0, lanes())
	}
	cell := sharedCells[T](1)
	if laneInBlock() == 0 {
		cell.Set(value)
	}
	syncBlock()
	value = cell.At()
	syncBlock()
	return value
}

func runTeams(p *core.Policy, once bool, body func(Team)) {
	teams := &p.Teams
	scratch := scratchState{levels: [2]View0[uint64]{scratchAt(0), scratchAt(1)}, first: teams.First, bytes: teams.Bytes}
	arena := *(*View2[uint64])(unsafe.Pointer(&teams.Arena))
	scratch.levels[0].memory, scratch.levels[1].memory = arena.memory, arena.memory
	scratch.first[1] += thread() * scratchWords(teams.Bytes[1])
	scratch.first[3] += thread() * scratchWords(teams.Bytes[3])
	inTurns(block(), blocks(), p.Work.End, once, func(rank int) {
		if rank != block() && p.Work.Grid.ScratchBytes != [2]int{} {
			syncBlock() // until the team before has done with the scratch
		}
		reached(rank*teamSizeMax + laneInBlock())
		scratch.used = [core.ScratchRegions]int{}
		body(Team{leagueRank: rank, leagueSize: p.Work.End, scratch: &scratch})
	})
}

func (r NestedRange) count() int { return max(r.end, r.begin) - r.begin }

func nestedFor(r NestedRange, body func(int)) {
	first, step := r.among.place()
	cyclic(first, step, r.count(), func(k int) { body(r.begin + k) })
	if r.among != teamThreads {
		syncLanes(lanes())
	}
}

func joinAmong[T any](among group, value T, reducer Reducer[T]) (before, total T) {
	if among == threadLanes {
		return joinLanes(value, reducer, 1, lanes(), lanes())
	}
	stride := 1
	if among == teamThreads {
		stride = lanes()
	}
	return joinBlock(value, reducer, stride)
}

func nestedReduce[T any](r NestedRange, reducer Reducer[T], body func(int, *T)) T {
	update := reducer.Identity
	nestedFor(r, func(i int) { body(i, &update) })
	_, total := joinAmong(r.among, update, reducer)
	return reducer.final(total)
}

func nestedScan[T any](r NestedRange, reducer Reducer[T], body func(int, *T, bool)) T {
	first, step := r.among.place()
	join := func(value T) (before, total T) { return joinAmong(r.among, value, reducer) }
	total := scanInTurns(first, step, r.count(), reducer.Identity, true, reducer, join, func(k int, update *T, final bool) { body(r.begin+k, update, final) })
	syncLanes(lanes())
	return reducer.final(total)
}

// rejoin is a point that lanes which took different branches come to together, if they run in step.
func rejoin() { syncLanes(1) }
