//go:build ignore

// Divides the threads again, where it should divide their lanes.
package main

import "stride/runtime/par"

func BatchAx(A par.View3[float64], x, y par.View2[float64]) float64 {
	rows, columns := A.Extent(1), A.Extent(2)
	policy := par.TeamPolicy(A.Extent(0), par.Auto).VectorLength(32)
	return par.Reduce("batch", policy, func(team par.Team, total *float64) {
		e := team.LeagueRank()
		squares := par.NestedReduce(par.TeamThreadRange(team, rows), func(j int, squares *float64) {
			row := par.NestedReduce(par.TeamThreadRange(team, columns), func(i int, sum *float64) {
				*sum += A.At(e, j, i) * x.At(e, i)
			})
			team.SinglePerThread(func() { y.Set(e, j, row) })
			*squares += row * row
		})
		team.SinglePerTeam(func() { *total += squares })
	})
}
