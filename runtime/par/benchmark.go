package par

import "stride/runtime/internal/core"

// Cost is what one call of a [Benchmark]'s body must move to or from memory, and must compute. Either may be 0.
type Cost struct{ Bytes, Flops int }

// Benchmark times body, which must bear being called any number of times. It warms body up, then calls it between
// fences until its median time is steady, and returns its bandwidth. This is the figure that stride sweep plots.
func Benchmark(label string, cost Cost, body func()) Rate {
	seconds := core.Benchmark(label, cost.Bytes, cost.Flops, body)
	if !core.Compiled() {
		return Rate{}
	}
	return Rate{float64(cost.Bytes) / max(seconds, 1e-12) / 1e9, true}
}
