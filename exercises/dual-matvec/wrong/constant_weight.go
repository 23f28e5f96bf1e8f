//go:build ignore

// cause: The sum of the weights is treated as a constant, which drops its derivatives.
// want 0 "drops its derivatives"
package main

import (
	"stride/runtime/fad"
	"stride/runtime/par"
)

func Means(A fad.View2, b, c fad.View1) {
	m, n, p := A.Extent(0), A.Extent(1), A.Partials()
	threads := min(4, par.TeamSizeMax())
	policy := par.TeamPolicy((m+threads-1)/threads, threads).VectorLength(32).ThreadScratch(0, fad.ScratchSize(2, p))
	par.For("means", policy, func(team par.Team) {
		i := team.LeagueRank()*threads + team.TeamRank()
		if i >= m {
			return
		}
		sums := fad.NewScratch1(team.ThreadScratch(0), 2, p)
		product, weight := sums.At(0).Spread(team), sums.At(1).Spread(team)
		fad.Assign(product, fad.Const(0))
		fad.Assign(weight, fad.Const(0))
		for j := range n {
			fad.AddAssign(product, fad.Mul(A.At(i, j), b.At(j)))
			fad.AddAssign(weight, A.At(i, j))
		}
		fad.Assign(c.At(i).Spread(team), fad.Div(product, fad.Const(weight.Value())))
	})
}
