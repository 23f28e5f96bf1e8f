package core

import "math/bits"

// Grid is how a GPU runs a launch: blocks of Threads, each of which has Lanes. There is a block for each
// tile, team or run of iterations. A GPU may start fewer, and then each takes several in turn.
type Grid struct {
	Blocks, Threads, Lanes int
	// ScratchBytes is what each block needs at each level.
	ScratchBytes [2]int
	// Turns says that a tile does not fit a block, or the tiles a grid.
	Turns bool
	// Axes is set for an MDRange of rank 2 or 3 that fits.
	Axes Axes
}

// Axes is a grid in the hardware's own three dimensions, fastest first, which saves a kernel working its indices out.
type Axes struct{ Blocks, Threads [3]uint32 }

// The limits of a GPU. Kernels keep the rest of a block's 48 KiB of shared memory for their reductions.
const (
	GPUTeamSizeMax = 1024
	GPUScratchMax0 = 40 << 10
)

// usualBlock is the number of lanes in a block whose size nobody has chosen.
const usualBlock = 256

// A Divisor divides a number below 2^31 as 2*n*Factor >> 32 >> Shift, since a GPU has no instruction for that.
type Divisor struct{ Factor, Shift uint32 }

const mostDivided = 1<<31 - 1

func divisorOf(d int) Divisor {
	shift := 31 + bits.Len(uint(max(1, d)-1))
	return Divisor{uint32((1<<shift-1)/uint64(max(1, d)) + 1), uint32(shift - 31)}
}

func ceilingOf(n, d int) int { return n/d + min(1, n%d) }

// rangeGrid makes blocks small when iterations are few, so that the multiprocessors have equal shares.
func rangeGrid(count int, s Shape) Grid {
	const evenFrom = 4 // blocks for each multiprocessor
	threads := usualBlock
	for threads > s.WarpLanes && count/threads < evenFrom*s.Multiprocessors {
		threads /= 2
	}
	return Grid{Blocks: ceilingOf(count, threads), Threads: threads, Lanes: 1}
}

// chooseGPUTiles gives the fastest dimension as much of a block as it can use, up to two warps, and the others the rest.
func (b *Box) chooseGPUTiles() {
	const widest = 64
	room := usualBlock
	for _, most := range [...]int{widest, usualBlock} {
		for step := range b.Rank {
			d := b.dimension(b.InnerFlipped, step)
			b.Tile[d] = max(1, b.Tile[d])
			for b.Tile[d] < min(most, b.End[d]-b.Begin[d]) && room > 1 {
				b.Tile[d], room = 2*b.Tile[d], room/2
			}
		}
	}
}

func (b *Box) grid(label string, tiles int) Grid {
	b.TileSize = 1
	for d := range b.Rank {
		b.TileSize *= b.Tile[d]
		b.ByTile[d], b.ByTiles[d] = divisorOf(b.Tile[d]), divisorOf(b.Tiles[d])
	}
	if tiles > mostDivided || b.TileSize > mostDivided {
		Fail("kernel %q has %d tiles of %d iterations, but on a GPU neither may be more than %d", label, tiles, b.TileSize, mostDivided)
	}
	g := Grid{Blocks: tiles, Threads: min(b.TileSize, GPUTeamSizeMax), Lanes: 1, Turns: b.TileSize > GPUTeamSizeMax}
	if b.Rank <= len(g.Axes.Blocks) {
		g.Axes = Axes{Blocks: [3]uint32{1, 1, 1}, Threads: [3]uint32{1, 1, 1}}
		for step := range b.Rank {
			g.Axes.Blocks[step], g.Axes.Threads[step] = uint32(b.Tiles[b.dimension(b.TilesFlipped, step)]), uint32(b.Tile[b.dimension(b.InnerFlipped, step)])
		}
		const mostAcross, deepest = 65535, 64
		wide := uint64(g.Axes.Blocks[0]) * uint64(g.Axes.Threads[0]) // which HIP limits
		g.Turns = g.Turns || max(g.Axes.Blocks[1], g.Axes.Blocks[2]) > mostAcross || g.Axes.Threads[2] > deepest || wide > mostDivided
	}
	return g
}

// chooseGPUTeam settles what was left to Auto. No program can tell how many lanes it has, so they give way to the threads.
func (t *Teams) chooseGPUTeam(s Shape) {
	t.Lanes = 1 << (bits.Len(uint(min(max(1, t.Lanes), s.WarpLanes))) - 1)
	if t.Size < 0 {
		t.Size = usualBlock / 2 / t.Lanes
		for t.Size > 1 && (!t.fits(0, GPUScratchMax0) || !t.fits(1, ScratchMax1)) {
			t.Size /= 2
		}
	}
	for t.Lanes > 1 && t.Size > GPUTeamSizeMax/t.Lanes {
		t.Lanes /= 2
	}
}

// scratchMemory names a GPU's scratch, which is no View of the heap's.
var scratchMemory = Allocation{space: Device, label: "scratch"}

// grid lays out each level of a block's scratch: the team's part, and then each thread's.
func (t *Teams) grid(league int) Grid {
	g := Grid{Blocks: league, Threads: t.Size, Lanes: t.Lanes}
	for level := range g.ScratchBytes {
		t.First[2*level+1] = scratchWords(t.Bytes[2*level])
		g.ScratchBytes[level] = (t.First[2*level+1] + t.Size*scratchWords(t.Bytes[2*level+1])) * ScratchWord
	}
	t.Arena.Header.Memory = &scratchMemory
	return g
}
