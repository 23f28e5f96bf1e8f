//go:build ignore

// The whole team shares each sum, and the row is in the large level of scratch.
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	n := basis.Extent(2)
	policy := par.TeamPolicy(basis.Extent(0), min(4, par.TeamSizeMax())).TeamScratch(1, par.ScratchSize[float64](n))
	par.For("evaluate", policy, func(team par.Team) {
		e, row := team.LeagueRank(), par.NewScratch1[float64](team.TeamScratch(1), n)
		par.NestedFor(par.TeamThreadRange(team, n), func(i int) { row.Set(i, weights.At(e, i)) })
		team.Barrier()
		for q := range basis.Extent(1) {
			sum := par.NestedReduce(par.TeamThreadRange(team, n), func(i int, update *float64) { *update += basis.At(e, q, i) * row.At(i) })
			team.SinglePerTeam(func() { values.Set(e, q, sum) })
		}
	})
}
