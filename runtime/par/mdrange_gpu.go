//go:build stride_gpu

package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// inOrder visits the dimensions from the fastest, with code of its own for each order, in which they are constants.
func inOrder(rank int, flipped bool, visit func(step, d int)) {
	if flipped {
		eachDimension(rank, func(step int) { visit(step, dimension(false, step, rank)) })
	} else {
		eachDimension(rank, func(step int) { visit(step, dimension(true, step, rank)) })
	}
}

// locate gives a place along each dimension: by the hardware's axes if they are in use, and else by taking a number apart.
func locate(rank int, flipped, byAxes bool, axes [3]int, number int, extents *core.Index, divisors *[core.MaxRank]core.Divisor) (place core.Index) {
	rest := uint32(number)
	inOrder(rank, flipped, func(step, d int) {
		switch {
		case step < len(axes) && byAxes:
			place[d] = axes[step]
		case step == rank-1:
			place[d] = int(rest)
		default:
			quotient := uint32(uint64(2*rest)*uint64(divisors[d].Factor)>>32) >> (divisors[d].Shift & 31)
			place[d], rest = int(rest-quotient*uint32(extents[d])), quotient
		}
	})
	return place
}

// runTiles gives each tile to a block, and its indices to the threads. I is an array of ints.
func runTiles[I any](b *core.Box, tiles int, once bool, body func(I)) {
	rank, count := sizeOf[I]()/sizeOf[int](), b.TileSize
	ofBlock, ofThread := axes()
	byAxes := once && rank <= len(ofBlock)
	if once { // which leaves nothing to test
		tiles, count = 1<<32, 1<<32
	}
	inTurns(block(), blocks(), tiles, once, func(tile int) {
		corner := locate(rank, b.TilesFlipped, byAxes, ofBlock, tile, &b.Tiles, &b.ByTiles)
		inTurns(thread(), threads(), count, once, func(k int) {
			var index I
			within, inside := locate(rank, b.InnerFlipped, byAxes, ofThread, k, &b.Tile, &b.ByTile), true
			eachDimension(rank, func(d int) {
				offset, extent := corner[d]*int(uint32(b.Tile[d]))+within[d], b.End[d]-b.Begin[d]
				*advance((*int)(unsafe.Pointer(&index)), d) = b.Begin[d] + offset
				inside = inside && offset < extent
			})
			if !once {
				reached(tile*count + k)
			}
			if inside {
				body(index)
			}
		})
	})
}
