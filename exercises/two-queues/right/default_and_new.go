//go:build ignore

// Uses the default instance as one of the two, and a global fence.
package main

import (
	"math"

	"stride/runtime/par"
)

func normalise(queue par.Instance, x par.View1[float64], total par.View0[float64]) {
	all := par.Range(0, x.Size()).On(queue)
	par.ReduceInto("total", all, par.Sum[float64](), total, func(i int, sum *float64) { *sum += x.At(i) })
	par.For("scale", all, func(i int) { x.Set(i, x.At(i)/total.At()) })
}

func Distance(x, y par.View1[float64], totalX, totalY par.View0[float64]) float64 {
	queues := par.PartitionSpace(1, 1)
	normalise(par.Instance{}, x, totalX)
	normalise(queues[1], y, totalY)
	par.Fence()
	return par.Reduce("distance", x.Size(), func(i int, sum *float64) { *sum += math.Abs(x.At(i) - y.At(i)) })
}
