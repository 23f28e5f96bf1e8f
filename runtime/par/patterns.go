package par

import "stride/runtime/internal/core"

// RangePolicy is a run of iterations. A plain count n stands for Range(0, n).
type RangePolicy struct{ begin, end int }

// Range is the iterations from begin up to, but not including, end.
func Range(begin, end int) RangePolicy { return RangePolicy{begin, end} }

func rangeOf(policy any) RangePolicy {
	if count, ok := policy.(int); ok {
		return RangePolicy{0, count}
	}
	return policy.(RangePolicy)
}

// For calls body once for each iteration, in parallel. The label names the kernel to tools.
func For[P int | RangePolicy](label string, policy P, body func(i int)) {
	iterations := rangeOf(policy)
	core.Launch(false, label, iterations.begin, iterations.end, func(_, begin, end int) {
		for i := begin; i < end; i++ {
			body(i)
		}
	})
}

// Reduce calls body once for each iteration, in parallel, and returns the sum of
// what they add to *update. The order of the additions is not fixed.
func Reduce[T Number, P int | RangePolicy](label string, policy P, body func(i int, update *T)) T {
	iterations := rangeOf(policy)
	partials := make([]T, core.Concurrency())
	core.Launch(true, label, iterations.begin, iterations.end, func(worker, begin, end int) {
		update := partials[worker]
		for i := begin; i < end; i++ {
			body(i, &update)
		}
		partials[worker] = update
	})
	var sum T
	for _, partial := range partials {
		sum += partial
	}
	return sum
}

// Fence waits until every kernel that has been launched has ended.
func Fence() { core.Fence() }

// Concurrency is the number of iterations that the execution space runs at one time.
func Concurrency() int { return core.Concurrency() }

// Space names the execution space of this run, such as "threads".
func Space() string { return core.Space() }

// Compiled reports whether kernels run as machine code. If not, they are about
// a thousand times slower, and their times say nothing of the hardware.
func Compiled() bool { return core.Compiled() }
