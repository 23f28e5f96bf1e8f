//go:build stride_gpu

package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// locate takes a number apart into a digit for each dimension, whose bases are extents.
func locate(rank int, flipped bool, number int, extents *core.Index, divisors *[core.MaxRank]core.Divisor) (digits core.Index) {
	inOrder := func(left bool) {
		rest := uint32(number)
		eachDimension(rank-1, func(step int) {
			d := dimension(left, step, rank)
			quotient := uint32(uint64(rest) * uint64(divisors[d].Factor) >> (divisors[d].Shift & 63))
			digits[d], rest = int(rest-quotient*uint32(extents[d])), quotient
		})
		digits[dimension(left, rank-1, rank)] = int(rest)
	}
	if flipped {
		inOrder(false)
	} else {
		inOrder(true)
	}
	return digits
}

// runTiles gives each tile to a block, and its indices to the threads. I is an array of ints.
func runTiles[I any](b *core.Box, tiles int, body func(I)) {
	rank := sizeOf[I]() / sizeOf[int]()
	cyclic(block(), blocks(), tiles, func(tile int) {
		corner := locate(rank, b.TilesFlipped, tile, &b.Tiles, &b.ByTiles)
		cyclic(thread(), threads(), b.TileSize, func(k int) {
			var index I
			within, inside := locate(rank, b.InnerFlipped, k, &b.Tile, &b.ByTile), true
			eachDimension(rank, func(d int) {
				offset := corner[d]*int(uint32(b.Tile[d])) + within[d]
				*advance((*int)(unsafe.Pointer(&index)), d), inside = b.Begin[d]+offset, inside && offset < b.End[d]-b.Begin[d]
			})
			if inside {
				reached(tile*b.TileSize + k)
				body(index)
			}
		})
	})
}
