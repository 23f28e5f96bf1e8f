//go:build ignore

// cause: The generator is given back before it has been drawn from, so the next call throws the same darts.
package main

import "stride/runtime/par"

func Pi(pool par.RandomPool, throws int) float64 {
	hits := par.Reduce("darts", pool.Size(), func(i int, hits *int) {
		g := pool.GetStateAt(i)
		pool.FreeState(g)
		for range throws {
			x, y := g.Float64(), g.Float64()
			if x*x+y*y < 1 {
				*hits += 1
			}
		}
	})
	return 4 * float64(hits) / float64(pool.Size()*throws)
}
