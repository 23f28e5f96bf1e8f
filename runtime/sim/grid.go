package sim

import (
	"fmt"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// A grid numbers the strands of a launch. A block is a whole range, a tile or a team, and its warps begin at its first strand.
type grid struct {
	kind              protocol.PolicyKind
	blocks, blockSize int
	// iterations counts teams, for a TeamPolicy.
	iterations     int
	begin          int
	threads, lanes int
	box            *core.Box
}

func newGrid(p *core.Policy) *grid {
	count := p.Work.End - p.Work.Begin
	switch {
	case p.Teams.Size != 0:
		return &grid{kind: protocol.TeamPolicy, blocks: count, blockSize: p.Teams.Size * p.Teams.Lanes, iterations: count, threads: p.Teams.Size, lanes: p.Teams.Lanes}
	case p.Box.Rank != 0:
		return &grid{kind: protocol.MDRangePolicy, blocks: count, blockSize: p.Box.TileSize, iterations: p.Work.Iterations, box: &p.Box}
	}
	return &grid{kind: protocol.RangePolicy, blocks: 1, blockSize: count, iterations: count, begin: p.Work.Begin}
}

// units counts what runs from start to end before the next begins: teams, or else strands.
func (g *grid) units() int {
	if g.kind == protocol.TeamPolicy {
		return g.blocks
	}
	return g.blocks * g.blockSize
}

func (g *grid) unitName() string {
	if g.kind == protocol.TeamPolicy {
		return "team"
	}
	return "iteration"
}

// dimension is the one that changes fastest for step 0, next for step 1, and so on.
func (g *grid) dimension(flipped bool, step int) int {
	if flipped {
		return g.box.Rank - 1 - step
	}
	return step
}

// index sets that of a strand's iteration, and reports false if it lies in the part of a tile that is outside the range.
func (g *grid) index(strand int, index *core.Index) bool {
	b := g.box
	if b == nil {
		index[0] = g.begin + strand
		return true
	}
	tile, within := strand/g.blockSize, strand%g.blockSize
	for step := range b.Rank {
		d := g.dimension(b.TilesFlipped, step)
		index[d], tile = b.Begin[d]+tile%b.Tiles[d]*b.Tile[d], tile/b.Tiles[d]
	}
	for step := range b.Rank {
		d := g.dimension(b.InnerFlipped, step)
		if within%b.Tile[d] >= b.End[d]-index[d] {
			return false
		}
		index[d], within = index[d]+within%b.Tile[d], within/b.Tile[d]
	}
	return true
}

func (g *grid) sameTeam(a, b int) bool {
	return g.kind == protocol.TeamPolicy && a/g.blockSize == b/g.blockSize
}

func (g *grid) sameThread(a, b int) bool {
	return g.kind == protocol.TeamPolicy && a/g.lanes == b/g.lanes
}

// name is how a message speaks of a strand.
func (g *grid) name(strand int) string {
	if g.kind == protocol.TeamPolicy {
		thread := fmt.Sprintf("thread %d of team %d", strand%g.blockSize/g.lanes, strand/g.blockSize)
		if g.lanes > 1 {
			return fmt.Sprintf("lane %d of %s", strand%g.lanes, thread)
		}
		return thread
	}
	var index core.Index
	if g.index(strand, &index); g.box != nil {
		return fmt.Sprintf("iteration (%s)", joined(index[:g.box.Rank], ", "))
	}
	return fmt.Sprintf("iteration %d", index[0])
}
