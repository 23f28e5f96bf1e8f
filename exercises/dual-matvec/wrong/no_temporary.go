//go:build ignore

// Adds up each row in c itself.
// want 85 "in a temporary"
package main

import (
	"stride/runtime/fad"
	"stride/runtime/par"
)

func MatVec(A fad.View2, b, c fad.View1) {
	m, n, p := A.Extent(0), A.Extent(1), A.Partials()
	threads := min(4, par.TeamSizeMax())
	policy := par.TeamPolicy((m+threads-1)/threads, threads).VectorLength(32).ThreadScratch(0, fad.ScratchSize(1, p))
	par.For("mat-vec", policy, func(team par.Team) {
		i := team.LeagueRank()*threads + team.TeamRank()
		if i >= m {
			return
		}
		t := c.At(i).Spread(team)
		fad.Assign(t, fad.Const(0))
		for j := range n {
			fad.AddAssign(t, fad.Mul(A.At(i, j), b.At(j)))
		}
	})
}
