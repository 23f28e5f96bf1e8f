//go:build ignore

// cause: GetState lends whichever generator is free, so the darts depend on the schedule. Use GetStateAt(i).
package main

import "stride/runtime/par"

func Pi(pool par.RandomPool, throws int) float64 {
	hits := par.Reduce("darts", pool.Size(), func(i int, hits *int) {
		g := pool.GetState()
		for range throws {
			x, y := g.Float64(), g.Float64()
			if x*x+y*y < 1 {
				*hits += 1
			}
		}
		pool.FreeState(g)
	})
	return 4 * float64(hits) / float64(pool.Size()*throws)
}
