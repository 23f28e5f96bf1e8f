//go:build ignore

// Borrows twice from a pool that has one number for each thread.
// want 95
package main

import (
	"stride/runtime/fad"
	"stride/runtime/par"
)

func Means(A fad.View2, b, c fad.View1) {
	m, n, p := A.Extent(0), A.Extent(1), A.Partials()
	threads := 1
	policy := par.TeamPolicy((m+threads-1)/threads, threads).VectorLength(32)
	pool := fad.NewPool("sums", par.Auto, p)
	par.For("means", policy, func(team par.Team) {
		i := team.LeagueRank()*threads + team.TeamRank()
		if i >= m {
			return
		}
		pool.BorrowSpread(team, func(product fad.Spread) {
			pool.BorrowSpread(team, func(weight fad.Spread) {
				for j := range n {
					fad.AddAssign(product, fad.Mul(A.At(i, j), b.At(j)))
					fad.AddAssign(weight, A.At(i, j))
				}
				fad.Assign(c.At(i).Spread(team), fad.Div(product, weight))
			})
		})
	})
}
