//go:build ignore

// Right, but no row is shared.
//
// want 80 "kernels move"
package main

import "stride/runtime/par"

func Normalise(A par.View2[float64]) float64 {
	policy := par.TeamPolicy(A.Extent(0), 1)
	return par.Reduce("normalise", policy, func(team par.Team, total *float64) {
		j, columns := team.LeagueRank(), par.TeamThreadRange(team, A.Extent(1))
		row := par.NestedReduce(columns, func(i int, sum *float64) { *sum += A.At(j, i) })
		par.NestedFor(columns, func(i int) { A.Set(j, i, A.At(j, i)/row) })
		team.SinglePerTeam(func() { *total += row })
	})
}
