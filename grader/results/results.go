// Package results reads and writes Google Benchmark's JSON, which is how Stride keeps every measurement.
//
// A [File] is a context and some tests. A test has a repeat for each time that it was measured. The
// format's aggregate rows are derived when writing, and used when reading only if there is nothing else.
package results

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchmath"
)

// The figures of a repeat that Stride knows. Times are in seconds, whatever unit a file uses.
const (
	RealTime       = "real_time"
	CPUTime        = "cpu_time"
	BytesPerSecond = "bytes_per_second"
	FlopsPerSecond = "flops_per_second"
	PagesMigrated  = "pages_migrated"
	// OtherBusyCPUs is how many processors other programs kept busy meanwhile.
	OtherBusyCPUs = "other_busy_cpus"
)

// File is one run of a suite.
type File struct {
	// Name is how messages refer to it.
	Name    string
	Context Context
	Tests   []*Test
}

// Test is one benchmark at one set of arguments.
type Test struct {
	Name    string
	Threads int
	Repeats []Repeat
	// Error is why a repeat failed or was skipped.
	Error string
	// Summarised says that the file had only aggregates. Repeats are then stand-ins with the same count, mean and deviation.
	Summarised bool
}

// Repeat is one measurement: its figures by name, each for one iteration.
type Repeat struct {
	Iterations int
	Figures    map[string]float64
}

// Values gives one figure of each repeat that has it, in ascending order.
func (t *Test) Values(figure string) Values {
	var values Values
	for _, repeat := range t.Repeats {
		if value, ok := repeat.Figures[figure]; ok {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}

// Values are sorted measurements of one thing. With none, every statistic is 0.
type Values []float64

// Mean is the arithmetic mean.
func (v Values) Mean() (mean float64) {
	for i, value := range v {
		mean += (value - mean) / float64(i+1)
	}
	return mean
}

// Median is the middle value, or the mean of the middle two.
func (v Values) Median() float64 {
	if len(v) == 0 {
		return 0
	}
	return v[(len(v)-1)/2]/2 + v[len(v)/2]/2
}

// Deviation is the sample standard deviation.
func (v Values) Deviation() float64 {
	mean, squares := v.Mean(), 0.0
	for _, value := range v {
		squares += (value - mean) * (value - mean)
	}
	return math.Sqrt(squares / float64(max(1, len(v)-1)))
}

// Sample is v for benchmath.
func (v Values) Sample() *benchmath.Sample {
	return benchmath.NewSample(v, &benchmath.DefaultThresholds)
}

// Uncertainty is half the width of the mean's 95% interval, as a fraction of the mean. It is infinite for one value.
func (v Values) Uncertainty() float64 {
	if len(v) < 2 {
		return math.Inf(1)
	}
	if v[0] == v[len(v)-1] {
		return 0
	}
	summary := benchmath.AssumeNormal.Summary(v.Sample(), 0.95)
	return (summary.Hi - summary.Center) / math.Abs(summary.Center)
}

// ParsePercent reads 5 or 5% as 0.05.
func ParsePercent(text string) (float64, error) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || math.IsNaN(percent) || math.IsInf(percent, 0) || percent < 0 {
		return 0, errors.New("want a percentage, such as 5 or 2.5%")
	}
	return percent / 100, nil
}

// Crowded reports whether other programs wanted the processors that a test's threads needed.
func (t *Test) Crowded(context Context) bool {
	cpus := context.Number("num_cpus")
	if t.Values(OtherBusyCPUs) == nil {
		// A load average is stale, and a test may wait by design, but the two together show that it was kept from running.
		loads, running := field[[]any](context, "load_avg"), t.Values(CPUTime).Mean()
		if len(loads) == 0 || cpus == 0 || running == 0 {
			return false
		}
		load, _ := loads[0].(float64)
		return load >= cpus && t.Values(RealTime).Mean() > 1.1*running
	}
	spare := max(0, cpus-float64(t.Threads))
	return t.Values(OtherBusyCPUs).Median()-spare > max(0.3, 0.05*cpus)
}
