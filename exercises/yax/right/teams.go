//go:build ignore

// A team a row, whose threads share the columns.
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", par.TeamPolicy(A.Extent(0), min(4, par.TeamSizeMax())), func(team par.Team, update *float64) {
		j := team.LeagueRank()
		row := par.NestedReduce(par.TeamThreadRange(team, A.Extent(1)), func(i int, sum *float64) { *sum += A.At(j, i) * x.At(i) })
		team.SinglePerTeam(func() { *update += y.At(j) * row })
	})
}
