//go:build ignore

// Borrows the temporary from a pool, in teams of one thread.
package main

import (
	"stride/runtime/fad"
	"stride/runtime/par"
)

func MatVec(A fad.View2, b, c fad.View1) {
	m, n, p := A.Extent(0), A.Extent(1), A.Partials()
	threads := 1
	policy := par.TeamPolicy((m+threads-1)/threads, threads).VectorLength(32)
	pool := fad.NewPool("temporaries", m+1, p)
	par.For("mat-vec", policy, func(team par.Team) {
		i := team.LeagueRank()*threads + team.TeamRank()
		if i >= m {
			return
		}
		pool.BorrowSpread(team, func(t fad.Spread) {
			for j := range n {
				fad.AddAssign(t, fad.Mul(A.At(i, j), b.At(j)))
			}
			fad.Assign(c.At(i).Spread(team), t)
		})
	})
}
