package par

import "stride/runtime/internal/core"

// Iterate is an order in which to visit several dimensions.
type Iterate int

const (
	// IterateRight changes the last index fastest, as suits LayoutRight. It is the default on a CPU.
	IterateRight Iterate = iota
	// IterateLeft changes the first index fastest, as suits LayoutLeft. It is the default on a GPU.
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

// Tiles sets the extents of an MDRange's tiles. By default a CPU's tile is whole along the fastest dimension, and 2 along the others;
// a GPU's has up to 256 iterations, of which up to 64 lie along the fastest.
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
	usual := IterateRight
	if onGPU {
		usual = IterateLeft
	}
	p.plan.Box.TilesFlipped, p.plan.Box.InnerFlipped = tiles != usual, withinTile != usual
	return p
}
