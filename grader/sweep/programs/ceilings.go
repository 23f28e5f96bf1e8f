//go:build ignore

// The best bandwidth from memory, and the best rate of float64 arithmetic, that simple kernels reach.
package main

import (
	"math"

	"stride/runtime/par"
)

func main() {
	n := par.IntParam("bytes", 128<<20) / 16
	a, b := par.NewView1[float64]("a", n), par.NewView1[float64]("b", n)
	par.Benchmark("dot", par.Cost{Bytes: 16 * n}, func() {
		par.Reduce("dot", n, func(i int, update *float64) { *update += a.At(i) * b.At(i) })
	})
	par.Benchmark("axpy", par.Cost{Bytes: 24 * n}, func() {
		par.For("axpy", n, func(i int) { a.Set(i, a.At(i)+2*b.At(i)) })
	})

	// There are enough independent chains to hide the latency of each.
	const chains, steps = 32, 1024
	items := max(1, n/2048)
	if !par.HostSpace.AccessibleFromKernels() {
		items = n / 64
	}
	par.Benchmark("fma", par.Cost{Flops: 2 * chains * steps * items}, func() {
		par.For("fma", items, func(i int) {
			var x [chains]float64
			for k := range chains {
				x[k] = float64(i + k)
			}
			scale := b.At(i) + 0.5
			for range steps {
				for k := range chains {
					x[k] = math.FMA(x[k], scale, 1)
				}
			}
			sum := 0.0
			for k := range chains {
				sum += x[k]
			}
			a.Set(i, sum)
		})
	})
}
