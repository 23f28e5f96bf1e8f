//go:build ignore

// Adds up in the output, with no local sum.
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	points, n := basis.Extent(1), basis.Extent(2)
	par.Fill(values, 0)
	par.For("evaluate", par.TeamPolicy(basis.Extent(0), par.Auto).TeamScratch(0, par.ScratchSize[float64](n)), func(team par.Team) {
		e, row := team.LeagueRank(), par.NewScratch1[float64](team.TeamScratch(0), n)
		par.NestedFor(par.TeamThreadRange(team, n), func(i int) { row.Set(i, weights.At(e, i)) })
		team.Barrier()
		par.NestedFor(par.TeamThreadRange(team, points), func(q int) {
			for i := range n {
				values.Set(e, q, values.At(e, q)+basis.At(e, q, i)*row.At(i))
			}
		})
	})
}
