//go:build ignore

// Threads take the points, and their lanes share each sum.
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	n := basis.Extent(2)
	policy := par.TeamPolicy(basis.Extent(0), min(4, par.TeamSizeMax())).VectorLength(8).TeamScratch(0, par.ScratchSize[float64](n))
	par.For("evaluate", policy, func(team par.Team) {
		e, row := team.LeagueRank(), par.NewScratch1[float64](team.TeamScratch(0), n)
		par.NestedFor(par.TeamVectorRange(team, n), func(i int) { row.Set(i, weights.At(e, i)) })
		team.Barrier()
		par.NestedFor(par.TeamThreadRange(team, basis.Extent(1)), func(q int) {
			sum := par.NestedReduce(par.ThreadVectorRange(team, n), func(i int, update *float64) { *update += basis.At(e, q, i) * row.At(i) })
			team.SinglePerThread(func() { values.Set(e, q, sum) })
		})
	})
}
