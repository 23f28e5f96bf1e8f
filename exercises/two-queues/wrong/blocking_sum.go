//go:build ignore

// The host waits for each sum.
// want 80 "Use ReduceInto"
package main

import (
	"math"

	"stride/runtime/par"
)

func normalise(queue par.Instance, x par.View1[float64], total par.View0[float64]) {
	all := par.Range(0, x.Size()).On(queue)
	divisor := par.Reduce("total", all, func(i int, sum *float64) { *sum += x.At(i) })
	par.For("scale", all, func(i int) {
		if x.Set(i, x.At(i)/divisor); i == 0 {
			total.Set(divisor)
		}
	})
}

func Distance(x, y par.View1[float64], totalX, totalY par.View0[float64]) float64 {
	queues := par.PartitionSpace(1, 1)
	normalise(queues[0], x, totalX)
	normalise(queues[1], y, totalY)
	queues[0].Fence()
	queues[1].Fence()
	return par.Reduce("distance", x.Size(), func(i int, sum *float64) { *sum += math.Abs(x.At(i) - y.At(i)) })
}
