//go:build ignore

package main

import "stride/runtime/par"

// Pi estimates π from so many throws by each of the pool's generators.
func Pi(pool par.RandomPool, throws int) float64 {
	hits := par.Reduce("darts", pool.Size(), func(i int, hits *int) {
		g := pool.GetStateAt(i)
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
