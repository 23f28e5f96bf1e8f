//go:build ignore

// One thread loads the row.
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	points, n := basis.Extent(1), basis.Extent(2)
	policy := par.TeamPolicy(basis.Extent(0), par.Auto).TeamScratch(0, par.ScratchSize[float64](n))
	par.For("evaluate", policy, func(team par.Team) {
		e := team.LeagueRank()
		row := par.NewScratch1[float64](team.TeamScratch(0), n)
		team.SinglePerTeam(func() {
			for i := range n {
				row.Set(i, weights.At(e, i))
			}
		})
		team.Barrier()
		par.NestedFor(par.TeamThreadRange(team, points), func(q int) {
			sum := 0.0
			for i := range n {
				sum += basis.At(e, q, i) * row.At(i)
			}
			values.Set(e, q, sum)
		})
	})
}
