//go:build ignore

// cause: Each thread adds its own columns to a variable of its own, and only one thread's is used. Use par.NestedReduce.
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", par.TeamPolicy(A.Extent(0), par.Auto), func(team par.Team, total *float64) {
		j := team.LeagueRank()
		row := 0.0
		par.NestedFor(par.TeamThreadRange(team, A.Extent(1)), func(i int) {
			row += A.At(j, i) * x.At(i)
		})
		team.SinglePerTeam(func() { *total += y.At(j) * row })
	})
}
