//go:build ignore

// Passes the row through a small tile, so that any length fits.
package main

import "stride/runtime/par"

const tile = 16

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	par.Fill(values, 0)
	policy := par.TeamPolicy(basis.Extent(0), min(tile, par.TeamSizeMax())).TeamScratch(0, par.ScratchSize[float64](tile))
	par.For("evaluate", policy, func(team par.Team) {
		e, part := team.LeagueRank(), par.NewScratch1[float64](team.TeamScratch(0), tile)
		for first := 0; first < weights.Extent(1); first += tile {
			width := min(tile, weights.Extent(1)-first)
			par.NestedFor(par.TeamThreadRange(team, width), func(k int) { part.Set(k, weights.At(e, first+k)) })
			team.Barrier()
			par.NestedFor(par.TeamThreadRange(team, values.Extent(1)), func(q int) {
				sum := values.At(e, q)
				for k := range width {
					sum += basis.At(e, q, first+k) * part.At(k)
				}
				values.Set(e, q, sum)
			})
			team.Barrier()
		}
	})
}
