//go:build !stride_gpu && !stride_sim

package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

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
			d := dimension(b.TilesFlipped, step, rank)
			low[d] = b.Begin[d] + rest%b.Tiles[d]*b.Tile[d]
			high[d] = low[d] + min(b.Tile[d], b.End[d]-low[d])
			rest /= b.Tiles[d]
		}
		at := low
		for step := 0; step < rank; {
			eachDimension(rank, func(d int) { set(d, at[d]) })
			if b.InnerFlipped {
				row(0, low[0], high[0])
			} else {
				row(rank-1, low[rank-1], high[rank-1])
			}
			for step = 1; step < rank; step++ {
				d := dimension(b.InnerFlipped, step, rank)
				if at[d]++; at[d] < high[d] {
					break
				}
				at[d] = low[d]
			}
		}
	}
}
