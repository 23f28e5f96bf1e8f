package results

import (
	"fmt"

	"stride/runtime/protocol"
)

// FromJob gives a test of one repeat for each par.Benchmark of a job. If there was none, it gives one for
// each kernel that the timer saw, leaving out the first of several launches, or else one for the whole job.
func FromJob(result protocol.Result) []*Test {
	if result.Execution == nil {
		return nil
	}
	benchmarks := result.Benchmarks
	if benchmarks == nil && result.Timings != nil {
		benchmarks = kernelsOf(result.Timings)
	}
	var tests []*Test
	seen := map[string]int{}
	for _, b := range benchmarks {
		name := b.Label
		if name == "" {
			name = "unlabelled"
		}
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, seen[name])
		}
		figures := map[string]float64{}
		if result.Simulation != nil {
			figures[PagesMigrated] = float64(result.Simulation.PagesMigrated)
		}
		if !result.Execution.Interpreted && b.Seconds > 0 {
			figures[RealTime], figures[CPUTime] = b.Seconds, b.CPUSeconds
			for figure, amount := range map[string]int64{BytesPerSecond: b.Bytes, FlopsPerSecond: b.Flops} {
				if amount > 0 {
					figures[figure] = float64(amount) / b.Seconds
				}
			}
		}
		tests = append(tests, &Test{Name: name, Threads: result.Execution.Threads, Repeats: []Repeat{{b.Calls, figures}}})
	}
	return tests
}

// kernelsOf leaves the processor time 0, since the timer does not keep it.
func kernelsOf(timings *protocol.Timings) (kernels []protocol.Benchmark) {
	for _, entry := range timings.Entries {
		if entry.Kind == protocol.PushRegion || entry.Kind == protocol.DeepCopy || entry.Calls == 0 {
			continue
		}
		if entry.Calls > 1 {
			entry.Calls, entry.Seconds = entry.Calls-1, entry.Seconds-entry.First
		}
		each := entry.Seconds / float64(entry.Calls)
		kernels = append(kernels, protocol.Benchmark{Label: entry.Label, Calls: entry.Calls, Seconds: each})
	}
	if kernels == nil {
		return []protocol.Benchmark{{Label: "main", Calls: 1, Seconds: timings.Seconds}}
	}
	return kernels
}
