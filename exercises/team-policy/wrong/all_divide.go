//go:build ignore

// cause: A plain loop is run in full by every thread, so each element is divided many times. Use par.NestedFor.
package main

import "stride/runtime/par"

func Normalise(A par.View2[float64]) float64 {
	policy := par.TeamPolicy(A.Extent(0), par.Auto)
	return par.Reduce("normalise", policy, func(team par.Team, total *float64) {
		j, columns := team.LeagueRank(), par.TeamThreadRange(team, A.Extent(1))
		row := par.NestedReduce(columns, func(i int, sum *float64) { *sum += A.At(j, i) })
		for i := range A.Extent(1) {
			A.Set(j, i, A.At(j, i)/row)
		}
		team.SinglePerTeam(func() { *total += row })
	})
}
