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
	// TilesLeft and InnerLeft say that the first index changes fastest, between tiles and within one.
	TilesLeft, InnerLeft bool
}

// The limits of the spaces that run on a CPU.
const (
	TeamSizeMax     = 1
	VectorLengthMax = 1024
	ScratchMax0     = 32 << 10
	ScratchMax1     = 20 << 20
)

// ScratchRegions counts the regions of a team's scratch: for each level, the team's and then the thread's.
const ScratchRegions = 4

// ScratchWord is the size in which scratch is handed out, so that every View of it is aligned.
const ScratchWord = 8

// Teams is the part of a Policy that a league has, for which Size is not 0.
type Teams struct {
	Size, Lanes int
	// Bytes is what was asked for in each region, and First the word at which it begins in a worker's row of Arena.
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
	switch _, takesInt := index.(int); {
	case p.Teams.Size != 0:
		p.Teams.prepare(label)
	case p.Box.Rank != 0:
		p.Work.End, p.Work.Iterations = p.Box.prepare(label)
	case !takesInt:
		Fail("kernel %q does not take an int, so it needs an MDRange or a TeamPolicy, and not a count", label)
	}
	const chunksForEachWorker = 32
	if !p.Dynamic {
		p.Work.Chunk = 0
	} else if p.Work.Chunk == 0 {
		p.Work.Chunk = max(1, (p.Work.End-p.Work.Begin)/Concurrency()/chunksForEachWorker)
	}
}

func (b *Box) prepare(label string) (tiles, iterations int) {
	const most = 1 << 62
	fastest := b.Rank - 1
	if b.InnerLeft {
		fastest = 0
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
			if b.Tile[d] = 2; d == fastest {
				b.Tile[d] = extent
			}
		}
		b.Tile[d] = max(1, min(b.Tile[d], extent))
		b.Tiles[d] = (extent + b.Tile[d] - 1) / b.Tile[d]
		tiles, iterations = tiles*b.Tiles[d], iterations*extent
	}
	return tiles, iterations
}

func (t *Teams) prepare(label string) {
	if t.Size > TeamSizeMax {
		Fail("kernel %q asks for teams of %d threads, but the limit on %s is %d; use par.Auto", label, t.Size, Space(), TeamSizeMax)
	}
	for level, limit := range [...]int{ScratchMax0, ScratchMax1} {
		if perTeam, perThread := t.Bytes[2*level], t.Bytes[2*level+1]; perTeam > limit || perThread > limit-perTeam {
			Fail("kernel %q asks for %d bytes of level-%d scratch for each team and %d for each thread, but the limit is %d in all",
				label, perTeam, level, perThread, limit)
		}
	}
	words := 0
	for region, bytes := range t.Bytes {
		t.First[region] = words
		words += (bytes + ScratchWord - 1) / ScratchWord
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
