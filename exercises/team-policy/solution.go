//go:build ignore

package main

import "stride/runtime/par"

// Normalise divides each row of A by its sum, and returns the sum of those sums.
func Normalise(A par.View2[float64]) float64 {
	policy := par.TeamPolicy(A.Extent(0), par.Auto)
	return par.Reduce("normalise", policy, func(team par.Team, total *float64) {
		j, columns := team.LeagueRank(), par.TeamThreadRange(team, A.Extent(1))
		row := par.NestedReduce(columns, func(i int, sum *float64) { *sum += A.At(j, i) })
		// Every thread has the row's sum. All use it to divide, and only one may add it.
		par.NestedFor(columns, func(i int) { A.Set(j, i, A.At(j, i)/row) })
		team.SinglePerTeam(func() { *total += row })
	})
}
