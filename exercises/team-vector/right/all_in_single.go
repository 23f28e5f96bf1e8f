//go:build ignore

// Adds each row's square once for its thread, straight to the total.
package main

import "stride/runtime/par"

func BatchAx(A par.View3[float64], x, y par.View2[float64]) float64 {
	rows, columns := A.Extent(1), A.Extent(2)
	policy := par.TeamPolicy(A.Extent(0), par.Auto).VectorLength(32)
	return par.Reduce("batch", policy, func(team par.Team, total *float64) {
		e := team.LeagueRank()
		par.NestedFor(par.TeamThreadRange(team, rows), func(j int) {
			row := par.NestedReduce(par.ThreadVectorRange(team, columns), func(i int, sum *float64) {
				*sum += A.At(e, j, i) * x.At(e, i)
			})
			y.Set(e, j, row)
			team.SinglePerThread(func() { *total += row * row })
		})
	})
}
