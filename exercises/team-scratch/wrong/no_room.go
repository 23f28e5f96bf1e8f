//go:build ignore

// Takes scratch that the policy did not ask for.
//
// want 0 "the policy asked for 0"
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	points, n := basis.Extent(1), basis.Extent(2)
	policy := par.TeamPolicy(basis.Extent(0), par.Auto)
	par.For("evaluate", policy, func(team par.Team) {
		e := team.LeagueRank()
		row := par.NewScratch1[float64](team.TeamScratch(0), n)
		par.NestedFor(par.TeamThreadRange(team, n), func(i int) { row.Set(i, weights.At(e, i)) })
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
