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
func (order Iterate) dimension(step, rank int) int {
	if order == IterateLeft {
		return step
	}
	return rank - 1 - step
}

// box is the part of a policy that an MDRange uses. Workers share out its tiles.
type box struct {
	rank             int
	begin, end, tile core.Index
	outer, inner     Iterate
}

// MDRange is every index from begin up to, but not including, end, in two to six dimensions.
func MDRange[I [2]int | [3]int | [4]int | [5]int | [6]int](begin, end I) Policy[I] {
	p := Policy[I]{box: box{rank: len(begin)}}
	for d := range len(begin) {
		p.box.begin[d], p.box.end[d] = begin[d], end[d]
	}
	return p
}

// Tiles sets the extents of an MDRange's tiles. By default a tile is whole along the fastest dimension, and 2 along the others.
func (p Policy[I]) Tiles(extents ...int) Policy[I] {
	if p.box.rank == 0 {
		core.Fail("only an MDRange has Tiles")
	}
	if len(extents) != p.box.rank {
		core.Fail("Tiles was given %d extents, for an MDRange of rank %d", len(extents), p.box.rank)
	}
	for d, extent := range extents {
		if extent < 1 {
			core.Fail("the tile's extent along dimension %d is %d, but must be at least 1", d, extent)
		}
		p.box.tile[d] = extent
	}
	return p
}

// Order sets the order of an MDRange's tiles, and that of the indices within a tile.
func (p Policy[I]) Order(tiles, withinTile Iterate) Policy[I] {
	if p.box.rank == 0 {
		core.Fail("only an MDRange has an Order")
	}
	p.box.outer, p.box.inner = tiles, withinTile
	return p
}

func (b *box) prepare(label string) (tiles, iterations int) {
	const most = 1 << 62
	tiles, iterations = 1, 1
	for d := range b.rank {
		extent := b.end[d] - b.begin[d]
		if b.end[d] < b.begin[d] || extent < 0 || extent > 0 && iterations > most/extent {
			core.Fail("kernel %q: dimension %d cannot run from %d up to %d", label, d, b.begin[d], b.end[d])
		}
		if b.tile[d] == 0 {
			if b.tile[d] = 2; d == b.inner.dimension(0, b.rank) {
				b.tile[d] = extent
			}
		}
		b.tile[d] = max(1, min(b.tile[d], extent))
		tiles, iterations = tiles*b.tilesAlong(d), iterations*extent
	}
	return tiles, iterations
}

func (b *box) tilesAlong(d int) int { return (b.end[d] - b.begin[d] + b.tile[d] - 1) / b.tile[d] }

// runTiles calls body for each index of some tiles. I is an array of ints.
func runTiles[I any](b *box, begin, end int, body func(I)) {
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
			d := b.outer.dimension(step, rank)
			low[d] = b.begin[d] + rest%b.tilesAlong(d)*b.tile[d]
			high[d] = low[d] + min(b.tile[d], b.end[d]-low[d])
			rest /= b.tilesAlong(d)
		}
		at := low
		for step := 0; step < rank; {
			eachDimension(rank, func(d int) { set(d, at[d]) })
			if b.inner == IterateLeft {
				row(0, low[0], high[0])
			} else {
				row(rank-1, low[rank-1], high[rank-1])
			}
			for step = 1; step < rank; step++ {
				d := b.inner.dimension(step, rank)
				if at[d]++; at[d] < high[d] {
					break
				}
				at[d] = low[d]
			}
		}
	}
}
