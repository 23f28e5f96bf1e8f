package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// Scratch is counted in words, so that every View of it is aligned.
const scratchWord = 8

// There is a region for each level, once for the team and once for each thread.
const (
	scratchLevels  = 2
	scratchRegions = 2 * scratchLevels
)

// scratchPlan is what a policy asks for, in bytes, and then the memory that its workers divide.
type scratchPlan struct {
	bytes [scratchRegions]int
	arena View2[uint64]
}

// arena is kept from launch to launch, and grows as needed.
var arena View2[uint64]

// ScratchSizeMax is the number of bytes that a team can have at a level: 0 is small and fast, and 1 large.
func ScratchSizeMax(level int) int { return [...]int{32 << 10, 20 << 20}[checkLevel(level)] }

// ScratchSize is the number of bytes to ask for, for a scratch View of so many elements.
func ScratchSize[T any](elements int) int {
	if elements < 0 || elements > 1<<60/max(1, sizeOf[T]()) {
		core.Fail("a scratch View cannot have %d elements of %d bytes", elements, sizeOf[T]())
	}
	return scratchWords(elements*sizeOf[T]()) * scratchWord
}

func scratchWords(bytes int) int { return (bytes + scratchWord - 1) / scratchWord }

func checkLevel(level int) int {
	if uint(level) >= scratchLevels {
		core.Fail("the scratch level is %d, but must be 0 or 1", level)
	}
	return level
}

// TeamScratch asks for bytes of scratch at a level, which each team's threads share. It replaces an earlier request.
func (p Policy[I]) TeamScratch(level, bytes int) Policy[I] {
	return p.withScratch(2*checkLevel(level), bytes)
}

// ThreadScratch asks for bytes of scratch at a level for each thread. It replaces an earlier request.
func (p Policy[I]) ThreadScratch(level, bytes int) Policy[I] {
	return p.withScratch(2*checkLevel(level)+1, bytes)
}

func (p Policy[I]) withScratch(region, bytes int) Policy[I] {
	p.needTeams("scratch")
	if bytes < 0 {
		core.Fail("a request for %d bytes of scratch is negative", bytes)
	}
	p.teams.scratch.bytes[region] = bytes
	return p
}

func (s *scratchPlan) prepare(label string) {
	const gap = 16 // words between workers, so that they share no cache line
	words := 0
	for level := range scratchLevels {
		perTeam, perThread := s.bytes[2*level], s.bytes[2*level+1]
		if limit := ScratchSizeMax(level); perTeam > limit || perThread > limit-perTeam {
			core.Fail("kernel %q asks for %d bytes of level-%d scratch for each team and %d for each thread, but the limit is %d in all",
				label, perTeam, level, perThread, limit)
		}
		words += scratchWords(perTeam) + scratchWords(perThread)
	}
	if words > 0 && (arena.Extent(0) < core.Concurrency() || arena.Extent(1) < words+gap) {
		arena = NewView2[uint64]("scratch", core.Concurrency(), words+gap, LayoutRight, WithoutInitializing)
	}
	s.arena = arena
}

// scratchState is what one team has not yet taken.
type scratchState struct {
	arena       View2[uint64]
	first, used [scratchRegions]int
	bytes       [scratchRegions]int
}

func (s *scratchPlan) stateOf(worker int) scratchState {
	state := scratchState{arena: s.arena, bytes: s.bytes}
	next := worker * s.arena.stride[0]
	eachDimension(scratchRegions, func(region int) {
		state.first[region] = next
		next += scratchWords(s.bytes[region])
	})
	return state
}

// ScratchSpace is scratch from which [NewScratch1] and its kin take Views. It is recycled when the team ends.
type ScratchSpace struct {
	state  *scratchState
	region int
}

// TeamScratch is the scratch at a level that the team's threads share.
func (t Team) TeamScratch(level int) ScratchSpace {
	return ScratchSpace{t.scratch, 2 * checkLevel(level)}
}

// ThreadScratch is this thread's own scratch at a level.
func (t Team) ThreadScratch(level int) ScratchSpace {
	return ScratchSpace{t.scratch, 2*checkLevel(level) + 1}
}

func carve[T any, I Index](space ScratchSpace, extent I) view[T, I] {
	const beyondAnyLimit = 1 << 30
	if holdsPointers[T]() {
		core.Fail("the elements of a scratch View must be numbers, booleans, or arrays or structs of those")
	}
	state, region := space.state, space.region
	v := view[T, I]{memory: state.arena.memory, extent: extent}
	size := 1
	eachDimension(len(extent), func(step int) {
		d := len(extent) - 1 - step
		if extent[d] < 0 {
			core.Fail("a scratch View's dimension %d has the negative extent %d", d, extent[d])
		}
		v.stride[d], size = size, min(size*min(extent[d], beyondAnyLimit), beyondAnyLimit)
	})
	if size == beyondAnyLimit {
		core.Fail("a scratch View has %d elements or more, but the limit at level %d is %d bytes", size, region/2, ScratchSizeMax(region/2))
	}
	used := state.used[region] * scratchWord
	if size*sizeOf[T]() > state.bytes[region]-used && size > 0 {
		core.Fail("a scratch View needs %d bytes at level %d, but the policy asked for %d, and %d are taken",
			size*sizeOf[T](), region/2, state.bytes[region], used)
	}
	v.data = (*T)(unsafe.Pointer(advance(state.arena.data, state.first[region]+state.used[region])))
	state.used[region] += scratchWords(size * sizeOf[T]())
	return v
}
