//go:build ignore

// Right, but a thread walks along its row alone.
//
// want 80 "kernels move"
package main

import "stride/runtime/par"

func BatchAx(A par.View3[float64], x, y par.View2[float64]) float64 {
	rows, columns := A.Extent(1), A.Extent(2)
	policy := par.TeamPolicy(A.Extent(0), par.Auto)
	return par.Reduce("batch", policy, func(team par.Team, total *float64) {
		e := team.LeagueRank()
		squares := par.NestedReduce(par.TeamThreadRange(team, rows), func(j int, squares *float64) {
			row := par.NestedReduce(par.ThreadVectorRange(team, columns), func(i int, sum *float64) {
				*sum += A.At(e, j, i) * x.At(e, i)
			})
			team.SinglePerThread(func() { y.Set(e, j, row) })
			*squares += row * row
		})
		team.SinglePerTeam(func() { *total += squares })
	})
}
