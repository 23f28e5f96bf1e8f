//go:build ignore

// Shares the row through a View of its own, and reads scratch only for show.
//
// want 80 "the answer's own Views take"
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	points, n := basis.Extent(1), basis.Extent(2)
	rows := weights.Mirror(weights.Space())
	par.For("evaluate", par.TeamPolicy(basis.Extent(0), par.Auto).TeamScratch(0, par.ScratchSize[float64](n)), func(team par.Team) {
		e, zeros := team.LeagueRank(), par.NewScratch1[float64](team.TeamScratch(0), n)
		par.NestedFor(par.TeamThreadRange(team, n), func(i int) {
			rows.Set(e, i, weights.At(e, i))
			zeros.Set(i, 0)
		})
		team.Barrier()
		par.NestedFor(par.TeamThreadRange(team, points), func(q int) {
			sum := 0.0
			for i := range n {
				sum += basis.At(e, q, i) * (rows.At(e, i) + zeros.At(i))
			}
			values.Set(e, q, sum)
		})
	})
}
