package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// ScratchSizeMax is the number of bytes that a team can have at a level: 0 is small and fast, and 1 large.
func ScratchSizeMax(level int) int {
	return [...]int{scratchMax0, core.ScratchMax1}[checkLevel(level)]
}

// ScratchSize is the number of bytes to ask for, for a scratch View of so many elements.
func ScratchSize[T any](elements int) int {
	if elements < 0 || elements > 1<<60/max(1, sizeOf[T]()) {
		core.Fail("a scratch View cannot have %d elements of %d bytes", elements, sizeOf[T]())
	}
	return scratchWords(elements*sizeOf[T]()) * core.ScratchWord
}

func scratchWords(bytes int) int { return (bytes + core.ScratchWord - 1) / core.ScratchWord }

func checkLevel(level int) int {
	if uint(level) > 1 {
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
	p.plan.Teams.Bytes[region] = bytes
	return p
}

// scratchState is a thread's scratch: the word of its level at which each region begins, and how many words the present team has taken.
type scratchState struct {
	levels             [2]View0[uint64]
	first, bytes, used [core.ScratchRegions]int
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
	level := state.levels[region/2]
	v := view[T, I]{memory: level.memory, extent: extent}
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
	used := state.used[region] * core.ScratchWord
	if size*sizeOf[T]() > state.bytes[region]-used && size > 0 {
		core.Fail("a scratch View needs %d bytes at level %d, but the policy asked for %d, and %d are taken",
			size*sizeOf[T](), region/2, state.bytes[region], used)
	}
	v.data = (*T)(unsafe.Pointer(advance(level.data, state.first[region]+state.used[region])))
	state.used[region] += scratchWords(size * sizeOf[T]())
	return v
}
