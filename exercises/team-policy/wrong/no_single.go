//go:build ignore

// cause: Every thread of the team adds the row's sum. Add it inside team.SinglePerTeam.
package main

import "stride/runtime/par"

func Normalise(A par.View2[float64]) float64 {
	policy := par.TeamPolicy(A.Extent(0), par.Auto)
	return par.Reduce("normalise", policy, func(team par.Team, total *float64) {
		j, columns := team.LeagueRank(), par.TeamThreadRange(team, A.Extent(1))
		row := par.NestedReduce(columns, func(i int, sum *float64) { *sum += A.At(j, i) })
		par.NestedFor(columns, func(i int) { A.Set(j, i, A.At(j, i)/row) })
		*total += row
	})
}
