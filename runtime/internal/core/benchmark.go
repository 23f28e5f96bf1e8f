package core

import (
	"cmp"
	"math"
	"slices"

	"stride/runtime/protocol"
)

const (
	// batchSeconds is long enough for the fence and the clock not to matter.
	batchSeconds = 1e-3
	// Left to itself, a benchmark is timed for between these two, and stops once its median is known to steadyWithin.
	leastSeconds, mostSeconds = 0.1, 1.0
	steadyWithin              = 0.02
)

// Benchmark warms body up, and returns the median time of a call over fenced batches of calls.
func Benchmark(label string, bytes, flops int, body func()) (seconds float64) {
	HostOnly("par.Benchmark")
	if bytes < 0 || flops < 0 {
		Fail("par.Benchmark %q: a cost cannot be negative, and this is %d bytes and %d operations", label, bytes, flops)
	}
	batch := func(calls int) float64 {
		start := Now()
		for range calls {
			body()
		}
		Fence(-1)
		return Now() - start
	}
	least, most := cmp.Or(config.Conditions.BenchmarkSeconds, leastSeconds), cmp.Or(config.Conditions.BenchmarkSeconds, mostSeconds)
	compiled := Compiled()
	if !compiled {
		least, most = 0, 0
	}

	Fence(-1)
	calls := 1
	for began := Now(); ; {
		if short := batch(calls) < batchSeconds; short && compiled {
			calls *= 2
		} else if Now()-began >= least/4 {
			break
		}
	}
	var times []float64
	began, cpu := Now(), CPUSeconds()
	for spent := 0.0; times == nil || spent < least || spent < most && !steady(times); spent = Now() - began {
		times = append(times, batch(calls)/float64(calls))
		slices.Sort(times)
	}

	calls *= len(times)
	seconds = (times[(len(times)-1)/2] + times[len(times)/2]) / 2
	measured := protocol.Benchmark{
		Label: label, Calls: calls, Seconds: seconds, CPUSeconds: (CPUSeconds() - cpu) / float64(calls), Bytes: int64(bytes), Flops: int64(flops),
	}
	if config.Benchmarked != nil {
		config.Benchmarked(measured)
	}
	return seconds
}

// steady reports whether the 95% interval of the median of sorted times is narrow.
func steady(times []float64) bool {
	n := len(times)
	edge := int((float64(n)-1.96*math.Sqrt(float64(n)))/2) - 1
	return edge >= 0 && times[n-1-edge]-times[edge] <= 2*steadyWithin*times[n/2]
}
