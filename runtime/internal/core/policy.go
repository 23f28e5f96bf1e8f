package core

import "unsafe"

// Policy is a range, an MDRange or a league of teams. Its Work counts iterations, tiles or teams.
type Policy struct {
	Work    Work
	Dynamic bool
	Box     Box
	Teams   Teams
}

// Box is the part of a Policy that an MDRange has, for which Rank is not 0.
type Box struct {
	Rank             int
	Begin, End, Tile Index
	// Tiles is the number of tiles along each dimension.
	Tiles Index
	// TilesFlipped and InnerFlipped reverse the space's own order of the dimensions, between tiles and within one.
	// That order has the last index fastest on a CPU, and the first on a GPU.
	TilesFlipped, InnerFlipped bool

	// These are for a GPU: the iterations of a whole tile, and divisors for Tile and Tiles.
	TileSize        int
	ByTile, ByTiles [MaxRank]Divisor
}

// dimension is the one that changes fastest for step 0, next for step 1, and so on.
func (b *Box) dimension(flipped bool, step int) int {
	if flipped != (executor() == gpu) {
		return step
	}
	return b.Rank - 1 - step
}

// The limits of a CPU, and those that a GPU shares.
const (
	CPUTeamSizeMax  = 1
	CPUScratchMax0  = 32 << 10
	VectorLengthMax = 1024
	ScratchMax1     = 20 << 20
)

// ScratchRegions counts the regions of a team's scratch: for each level, the team's and then the thread's.
const ScratchRegions = 4

// ScratchWord is the size in which scratch is handed out, so that every View of it is aligned.
const ScratchWord = 8

func scratchWords(bytes int) int { return ceilingOf(bytes, ScratchWord) }

// Teams is the part of a Policy that a league has, for which Size is not 0.
type Teams struct {
	Size, Lanes int
	// Bytes is what was asked for in each region, and First the word at which it begins in a worker's row of Arena, or on a GPU in its level.
	Bytes, First [ScratchRegions]int
	Arena        Arena
}

// Arena is a View of rank 2, with a row of words for each worker.
type Arena struct {
	Header         Header
	Extent, Stride [2]int
}

// arena is kept from launch to launch, and grows as needed.
var arena Arena

// Prepare checks what a launch was given, a count or a Policy of that size, and works out the rest.
// Index is the zero value of what its kernel takes.
func Prepare(p *Policy, label string, given unsafe.Pointer, size uintptr, index any) {
	if size == unsafe.Sizeof(0) {
		p.Work.End = *(*int)(given)
	} else {
		*p = *(*Policy)(given)
	}
	if _, takesInt := index.(int); !takesInt && p.Teams.Size == 0 && p.Box.Rank == 0 {
		Fail("kernel %q does not take an int, so it needs an MDRange or a TeamPolicy, and not a count", label)
	}
	work := &p.Work
	if work.End < work.Begin || work.End-work.Begin < 0 {
		Fail("kernel %q: cannot run the iterations from %d up to %d", label, work.Begin, work.End)
	}
	if p.Box.Rank != 0 {
		work.End, work.Iterations = p.Box.prepare(label)
	}
	if config.GPU != nil {
		p.prepareGrid(label, config.GPU.Shape())
		return
	}
	if p.Teams.Size != 0 {
		p.Teams.Size = max(p.Teams.Size, 1)
		p.Teams.check(label, CPUTeamSizeMax, CPUScratchMax0)
		p.Teams.findArena()
	}
	const chunksForEachWorker = 32
	if !p.Dynamic {
		p.Work.Chunk = 0
	} else if p.Work.Chunk == 0 {
		p.Work.Chunk = max(1, (p.Work.End-p.Work.Begin)/Concurrency()/chunksForEachWorker)
	}
}

func (p *Policy) prepareGrid(label string, shape Shape) {
	switch work := &p.Work; {
	case p.Teams.Size != 0:
		p.Teams.chooseGPUTeam(shape)
		p.Teams.check(label, GPUTeamSizeMax, GPUScratchMax0)
		work.Grid = p.Teams.grid(work.End)
	case p.Box.Rank != 0:
		work.Grid = p.Box.grid(label, work.End)
	default:
		work.Grid = rangeGrid(work.End-work.Begin, shape)
	}
	p.Work.Chunk = 0 // the hardware deals out the blocks
}

func (b *Box) prepare(label string) (tiles, iterations int) {
	const most = 1 << 62
	if b.Tile[0] == 0 && config.GPU != nil {
		b.chooseGPUTiles()
	}
	tiles, iterations = 1, 1
	for d := range b.Rank {
		extent := b.End[d] - b.Begin[d]
		if b.End[d] < b.Begin[d] || extent < 0 {
			Fail("kernel %q: dimension %d cannot run from %d up to %d", label, d, b.Begin[d], b.End[d])
		}
		if extent > 0 && iterations > most/extent {
			Fail("kernel %q: the MDRange from %v up to %v has more than %d iterations", label, b.Begin[:b.Rank], b.End[:b.Rank], most)
		}
		if b.Tile[d] == 0 {
			if b.Tile[d] = 2; d == b.dimension(b.InnerFlipped, 0) {
				b.Tile[d] = extent
			}
		}
		b.Tile[d] = max(1, min(b.Tile[d], extent))
		b.Tiles[d] = (extent + b.Tile[d] - 1) / b.Tile[d]
		tiles, iterations = tiles*b.Tiles[d], iterations*extent
	}
	return tiles, iterations
}

// fits reports whether a team's scratch at a level is within a limit.
func (t *Teams) fits(level, limit int) bool {
	perTeam, perThread := scratchWords(t.Bytes[2*level]), scratchWords(t.Bytes[2*level+1])
	return perTeam <= limit/ScratchWord && perThread <= (limit/ScratchWord-perTeam)/t.Size
}

func (t *Teams) check(label string, sizeMax, scratchMax0 int) {
	if t.Size > sizeMax {
		Fail("kernel %q asks for teams of %d threads, but the limit on %s is %d; use par.Auto", label, t.Size, Space(), sizeMax)
	}
	for level, limit := range [...]int{scratchMax0, ScratchMax1} {
		if !t.fits(level, limit) {
			Fail("kernel %q asks for %d bytes of level-%d scratch for each team and %d for each thread, but the limit is %d in all",
				label, t.Bytes[2*level], level, t.Bytes[2*level+1], limit)
		}
	}
}

func (t *Teams) findArena() {
	words := 0
	for region, bytes := range t.Bytes {
		t.First[region] = words
		words += scratchWords(bytes)
	}
	if words == 0 {
		return
	}
	// Whole cache lines and a gap, so that workers share none and their rows are aligned.
	const line = cacheLine / ScratchWord
	if words = (words/line + 2) * line; arena.Extent[0] < Concurrency() || arena.Extent[1] < words {
		grown := Arena{Extent: [2]int{Concurrency(), words}}
		Allocate(Handle{unsafe.Pointer(&grown), 2, ScratchWord}, "scratch", Properties{Uninitialised: true})
		arena = grown
	}
	t.Arena = arena
}
