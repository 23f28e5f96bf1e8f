//go:build ignore

// cause: Join keeps the better of the two seconds, but the lesser of the two firsts may beat both.
package main

import (
	"math"

	"stride/runtime/par"
)

func GeometricMean(x par.View1[float64]) float64 {
	n := x.Size()
	mean := par.Reducer[float64]{
		Identity: 0,
		Join:     func(a, b float64) float64 { return a + b },
		Final:    func(logs float64) float64 { return math.Exp(logs / float64(n)) },
	}
	return par.ReduceWith("geometric mean", n, mean, func(i int, logs *float64) {
		*logs += math.Log(x.At(i))
	})
}

type podium struct{ first, second float64 }

func join(a, b podium) podium {
	return podium{max(a.first, b.first), max(a.second, b.second)}
}

func TopTwo(x par.View1[float64]) (first, second float64) {
	nobody := math.Inf(-1)
	topTwo := par.Reducer[podium]{Identity: podium{nobody, nobody}, Join: join}
	best := par.ReduceWith("top two", x.Size(), topTwo, func(i int, update *podium) {
		*update = join(*update, podium{x.At(i), nobody})
	})
	return best.first, best.second
}
