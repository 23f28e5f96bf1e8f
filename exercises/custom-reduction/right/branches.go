//go:build ignore

// Compares in the body, and starts from the least finite number.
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
	return podium{max(a.first, b.first), max(min(a.first, b.first), a.second, b.second)}
}

func TopTwo(x par.View1[float64]) (first, second float64) {
	nobody := -math.MaxFloat64
	topTwo := par.Reducer[podium]{Identity: podium{nobody, nobody}, Join: join}
	best := par.ReduceWith("top two", x.Size(), topTwo, func(i int, update *podium) {
		if x.At(i) > update.first {
			update.first, update.second = x.At(i), update.first
		} else if x.At(i) > update.second {
			update.second = x.At(i)
		}
	})
	return best.first, best.second
}
