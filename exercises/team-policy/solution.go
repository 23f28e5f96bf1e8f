//go:build ignore

package main

import "stride/runtime/par"

// YAx returns yᵀAx, with a team for each row.
func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", par.TeamPolicy(A.Extent(0), par.Auto), func(team par.Team, total *float64) {
		j := team.LeagueRank()
		row := par.NestedReduce(par.TeamThreadRange(team, A.Extent(1)), func(i int, sum *float64) {
			*sum += A.At(j, i) * x.At(i)
		})
		// Every thread has the row's sum, and only one may add it.
		team.SinglePerTeam(func() { *total += y.At(j) * row })
	})
}
