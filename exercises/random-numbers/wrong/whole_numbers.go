//go:build ignore

// cause: One int divided by another loses the fraction. Convert both to float64 first.
package main

import "stride/runtime/par"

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
	return float64(4 * hits / (pool.Size() * throws))
}
