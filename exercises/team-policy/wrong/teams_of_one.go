//go:build ignore

// Right, but no row is shared.
//
// want 80 "kernels move"
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", par.TeamPolicy(A.Extent(0), 1), func(team par.Team, total *float64) {
		j := team.LeagueRank()
		row := par.NestedReduce(par.TeamThreadRange(team, A.Extent(1)), func(i int, sum *float64) {
			*sum += A.At(j, i) * x.At(i)
		})
		team.SinglePerTeam(func() { *total += y.At(j) * row })
	})
}
