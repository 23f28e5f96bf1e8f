//go:build ignore

// Divides the work by rank, as a CUDA kernel would.
package main

import "stride/runtime/par"

func Evaluate(basis par.View3[float64], weights, values par.View2[float64]) {
	n := weights.Extent(1)
	policy := par.TeamPolicy(values.Extent(0), min(8, par.TeamSizeMax())).TeamScratch(0, 8*n)
	par.For("evaluate", policy, func(t par.Team) {
		e, cached := t.LeagueRank(), par.NewScratch1[float64](t.TeamScratch(0), n)
		for i := t.TeamRank(); i < n; i += t.TeamSize() {
			cached.Set(i, weights.At(e, i))
		}
		t.Barrier()
		for q := t.TeamRank(); q < values.Extent(1); q += t.TeamSize() {
			total := 0.0
			for i := n - 1; i >= 0; i-- {
				total += cached.At(i) * basis.At(e, q, i)
			}
			values.Set(e, q, total)
		}
	})
}
