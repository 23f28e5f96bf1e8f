//go:build ignore

// Borrows the temporaries from pools, in teams of one thread, and makes two passes over the row.
package main

import (
	"stride/runtime/fad"
	"stride/runtime/par"
)

func Means(A fad.View2, b, c fad.View1) {
	m, n, p := A.Extent(0), A.Extent(1), A.Partials()
	threads := 1
	policy := par.TeamPolicy((m+threads-1)/threads, threads).VectorLength(32)
	products, weights := fad.NewPool("products", par.Auto, p), fad.NewPool("weights", par.Auto, p)
	par.For("means", policy, func(team par.Team) {
		i := team.LeagueRank()*threads + team.TeamRank()
		if i >= m {
			return
		}
		products.BorrowSpread(team, func(product fad.Spread) {
			weights.BorrowSpread(team, func(weight fad.Spread) {
				for j := range n {
					fad.AddAssign(product, fad.Mul(A.At(i, j), b.At(j)))
				}
				for j := range n {
					fad.AddAssign(weight, A.At(i, j))
				}
				fad.Assign(c.At(i).Spread(team), fad.Div(product, weight))
			})
		})
	})
}
