//go:build ignore

// Each thread adds its own share straight to the total.
package main

import "stride/runtime/par"

func Normalise(A par.View2[float64]) float64 {
	policy := par.TeamPolicy(A.Extent(0), par.Auto)
	return par.Reduce("normalise", policy, func(team par.Team, total *float64) {
		j, columns := team.LeagueRank(), par.TeamThreadRange(team, A.Extent(1))
		row := par.NestedReduce(columns, func(i int, sum *float64) { *sum += A.At(j, i) })
		par.NestedFor(columns, func(i int) {
			*total += A.At(j, i)
			A.Set(j, i, A.At(j, i)*(1/row))
		})
	})
}
