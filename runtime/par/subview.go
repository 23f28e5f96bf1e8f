package par

import "stride/runtime/internal/core"

// Selector chooses a subview's part of one dimension: an int drops the dimension, and a [Pair] or [All] keeps it.
type Selector = any

// Whole is the type of [All].
type Whole int

// All selects the whole of a dimension.
const All Whole = 0

// Interval is the type of a [Pair].
type Interval struct{ begin, end int }

// Pair selects the indices from begin up to, but not including, end.
func Pair(begin, end int) Interval { return Interval{begin, end} }

// subview shares the selected elements of v, and keeps its memory alive.
func subview[R Index, T any, I Index](v view[T, I], selectors ...Selector) view[T, R] {
	var extent, stride core.Index
	rank, offset, size := 0, 0, 1
	// These have a bit for each dimension, from the one whose neighbours are side by side.
	kept, entire := 0, 0
	eachDimension(len(v.extent), func(d int) {
		bit := 1 << d
		if v.layout == LayoutRight {
			bit = 1 << (len(v.extent) - 1 - d)
		}
		part := Interval{0, v.extent[d]}
		switch s := selectors[d].(type) {
		case int:
			if uint(s) >= uint(v.extent[d]) {
				core.Fail("subview of %v: index %d is outside dimension %d (extent %d)", v.memory, s, d, v.extent[d])
			}
			offset += s * v.stride[d]
			return
		case Interval:
			if part = s; part.begin < 0 || part.begin > part.end || part.end > v.extent[d] {
				core.Fail("subview of %v: the pair (%d, %d) is not within dimension %d (extent %d)", v.memory, s.begin, s.end, d, v.extent[d])
			}
		case Whole:
			entire |= bit
		default:
			core.Fail("subview of %v: dimension %d needs an int, a par.Pair or par.All", v.memory, d)
		}
		extent[rank], stride[rank] = part.end-part.begin, v.stride[d]
		offset += part.begin * v.stride[d]
		size *= part.end - part.begin
		kept |= bit
		rank++
	})

	sub := view[T, R]{data: v.data, memory: v.memory, layout: LayoutStride}
	if rank != len(sub.extent) {
		core.Fail("subview of %v: %d dimensions were kept, but Subview%d must keep %[3]d", v.memory, rank, len(sub.extent))
	}
	eachDimension(len(sub.extent), func(d int) { sub.extent[d], sub.stride[d] = extent[d], stride[d] })
	if size == 0 {
		offset = 0 // which might otherwise point past the memory
	}
	sub.data = advance(v.data, offset)
	if keepsLayout(v.layout, len(sub.extent), kept, entire) {
		sub.layout = v.layout
	}
	return sub
}

// keepsLayout is Kokkos's rule, which looks at the kinds of the selectors and never at their values.
func keepsLayout(layout Layout, rank, kept, entire int) bool {
	if rank <= 2 {
		return rank == 0 || kept&1 != 0
	}
	mustBeEntire := 1<<(rank-1) - 1
	if layout == LayoutLeft { // which, unlike LayoutRight, may also have a Pair where neighbours are side by side
		mustBeEntire &^= 1
	}
	return kept == 1<<rank-1 && entire&mustBeEntire == mustBeEntire
}
