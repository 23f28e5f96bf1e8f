//go:build ignore

// The same darts, thrown by one worker.
//
// want 85 "has 1 iteration"
package main

import "stride/runtime/par"

func Pi(pool par.RandomPool, throws int) float64 {
	hits := par.Reduce("darts", 1, func(_ int, hits *int) {
		for i := range pool.Size() {
			g := pool.GetStateAt(i)
			for range throws {
				x, y := g.Float64(), g.Float64()
				if x*x+y*y < 1 {
					*hits += 1
				}
			}
			pool.FreeState(g)
		}
	})
	return 4 * float64(hits) / float64(pool.Size()*throws)
}
