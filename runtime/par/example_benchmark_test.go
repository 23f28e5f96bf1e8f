package par_test

import (
	"fmt"

	"stride/runtime/par"
)

// The body is called as often as a steady figure takes. Each element is read once and written once.
func ExampleBenchmark() {
	const n = 1 << 16
	x, y := par.NewView1[float64]("x", n), par.NewView1[float64]("y", n)
	rate := par.Benchmark("scale", par.Cost{Bytes: 16 * n, Flops: n}, func() {
		par.For("scale", n, func(i int) { y.Set(i, 2*x.At(i)) })
	})
	gigabytes, measured := rate.GBPerSecond()
	fmt.Println(measured && gigabytes > 0)
	// Output: true
}
