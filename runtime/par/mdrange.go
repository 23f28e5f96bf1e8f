package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// Iterate is an order in which to visit several dimensions.
type Iterate int

const (
	// IterateRight changes the last index fastest, as suits LayoutRight. It is the default on a CPU.
	IterateRight Iterate = iota
	// IterateLeft changes the first index fastest, as suits LayoutLeft.
	IterateLeft
)

// dimension is the one that changes fastest for step 0, next for step 1, and so on.
func dimension(left bool, step, rank int) int {
	if left {
		return step
	}
	return rank - 1 - step
}

// MDRange is every index from begin up to, but not including, end, in two to six dimensions.
func MDRange[I [2]int | [3]int | [4]int | [5]int | [6]int](begin, end I) Policy[I] {
	var p Policy[I]
	p.plan.Box.Rank = len(begin)
	for d := range len(begin) {
		p.plan.Box.Begin[d], p.plan.Box.End[d] = begin[d], end[d]
	}
	return p
}

// Tiles sets the extents of an MDRange's tiles. By default a tile is whole along the fastest dimension, and 2 along the others.
func (p Policy[I]) Tiles(extents ...int) Policy[I] {
	if p.plan.Box.Rank == 0 {
		core.Fail("only an MDRange has Tiles")
	}
	if len(extents) != p.plan.Box.Rank {
		core.Fail("Tiles was given %d extents, for an MDRange of rank %d", len(extents), p.plan.Box.Rank)
	}
	for d, extent := range extents {
		if extent < 1 {
			core.Fail("the tile's extent along dimension %d is %d, but must be at least 1", d, extent)
		}
		p.plan.Box.Tile[d] = extent
	}
	return p
}

// Order sets the order of an MDRange's tiles, and that of the indices within a tile.
func (p Policy[I]) Order(tiles, withinTile Iterate) Policy[I] {
	if p.plan.Box.Rank == 0 {
		core.Fail("only an MDRange has an Order")
	}
	p.plan.Box.TilesLeft, p.plan.Box.InnerLeft = tiles == IterateLeft, withinTile == IterateLeft
	return p
}

// runTiles calls body for each index of some tiles. I is an array of ints.
func runTiles[I any](b *core.Box, begin, end int, body func(I)) {
	var index I
	rank := sizeOf[I]() / sizeOf[int]()
	set := func(d, i int) { *advance((*int)(unsafe.Pointer(&index)), d) = i }
	row := func(d, first, limit int) {
		for i := first; i < limit; i++ {
			set(d, i)
			body(index)
		}
	}
	for tile := begin; tile < end; tile++ {
		var low, high core.Index
		for step, rest := 0, tile; step < rank; step++ {
			d := dimension(b.TilesLeft, step, rank)
			low[d] = b.Begin[d] + rest%b.Tiles[d]*b.Tile[d]
			high[d] = low[d] + min(b.Tile[d], b.End[d]-low[d])
			rest /= b.Tiles[d]
		}
		at := low
		for step := 0; step < rank; {
			eachDimension(rank, func(d int) { set(d, at[d]) })
			if b.InnerLeft {
				row(0, low[0], high[0])
			} else {
				row(rank-1, low[rank-1], high[rank-1])
			}
			for step = 1; step < rank; step++ {
				d := dimension(b.InnerLeft, step, rank)
				if at[d]++; at[d] < high[d] {
					break
				}
				at[d] = low[d]
			}
		}
	}
}
