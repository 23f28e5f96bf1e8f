//go:build ignore

// Every thread of a row's team reads its y, and the first contributes.
package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", par.TeamPolicy(A.Extent(0), par.Auto), func(team par.Team, update *float64) {
		j := team.LeagueRank()
		row := y.At(j) * par.NestedReduce(par.TeamThreadRange(team, A.Extent(1)), func(i int, sum *float64) { *sum += A.At(j, i) * x.At(i) })
		if team.TeamRank() == 0 {
			*update += row
		}
	})
}
