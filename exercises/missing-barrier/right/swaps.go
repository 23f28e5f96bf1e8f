//go:build ignore

// Swaps the two handles, and so needs one barrier a step.
package main

import "stride/runtime/par"

// Diffuse takes so many steps of diffusion on each row of u, which is a ring.
func Diffuse(u par.View2[float64], steps int) {
	n := u.Extent(1)
	policy := par.TeamPolicy(u.Extent(0), par.Auto).TeamScratch(0, 2*par.ScratchSize[float64](n))
	par.For("diffuse", policy, func(team par.Team) {
		ring, points := team.LeagueRank(), par.TeamThreadRange(team, n)
		now := par.NewScratch1[float64](team.TeamScratch(0), n)
		next := par.NewScratch1[float64](team.TeamScratch(0), n)

		par.NestedFor(points, func(i int) { now.Set(i, u.At(ring, i)) })
		team.Barrier()
		for range steps {
			par.NestedFor(points, func(i int) {
				next.Set(i, (now.At((i+n-1)%n)+2*now.At(i)+now.At((i+1)%n))/4)
			})
			team.Barrier()
			now, next = next, now
		}
		par.NestedFor(points, func(i int) { u.Set(ring, i, now.At(i)) })
	})
}
