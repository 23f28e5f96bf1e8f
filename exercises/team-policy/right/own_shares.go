//go:build ignore

// Each thread adds its own share straight to the total.
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", par.TeamPolicy(A.Extent(0), par.Auto), func(team par.Team, total *float64) {
		j := team.LeagueRank()
		par.NestedFor(par.TeamThreadRange(team, A.Extent(1)), func(i int) {
			*total += y.At(j) * A.At(j, i) * x.At(i)
		})
	})
}
