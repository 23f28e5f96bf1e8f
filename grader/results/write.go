package results

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// row is an element of a file's "benchmarks".
type row = map[string]any

// JSON writes f as Google Benchmark does, with times in nanoseconds.
func (f *File) JSON() ([]byte, error) {
	rows := []row{}
	var families []string
	instances := map[string]int{}
	for _, test := range f.Tests {
		family, _, _ := strings.Cut(test.Name, "/")
		if instances[family] == 0 {
			families = append(families, family)
		}
		for _, r := range test.rows() {
			r["family_index"], r["per_family_instance_index"] = slices.Index(families, family), instances[family]
			rows = append(rows, r)
		}
		instances[family]++
	}
	text, err := json.MarshalIndent(struct {
		Context    Context `json:"context"`
		Benchmarks []row   `json:"benchmarks"`
	}{f.Context, rows}, "", "  ")
	return append(text, '\n'), err
}

func (t *Test) rows() (rows []row) {
	add := func(kind string, iterations int, figures map[string]float64, timeScale float64) row {
		r := row{
			"name": t.Name, "run_name": t.Name, "run_type": kind, "repetitions": max(1, len(t.Repeats)), "threads": max(1, t.Threads),
			"iterations": iterations, "time_unit": "ns",
		}
		for name, value := range figures {
			r[name] = value
		}
		r[RealTime], r[CPUTime] = figures[RealTime]*timeScale, figures[CPUTime]*timeScale
		rows = append(rows, r)
		return r
	}
	for i, repeat := range t.Repeats {
		add("iteration", repeat.Iterations, repeat.Figures, 1e9)["repetition_index"] = i
	}
	if t.Error != "" {
		maps.Copy(add("iteration", 0, nil, 0), row{"repetition_index": len(t.Repeats), "error_occurred": true, "error_message": t.Error})
	}
	if len(t.Repeats) < 2 {
		return rows
	}
	variation := func(v Values) float64 {
		if v.Mean() == 0 {
			return 0
		}
		return v.Deviation() / v.Mean()
	}
	for _, aggregate := range []struct {
		name, unit string
		of         func(Values) float64
		timeScale  float64
	}{{"mean", "time", Values.Mean, 1e9}, {"median", "time", Values.Median, 1e9}, {"stddev", "time", Values.Deviation, 1e9}, {"cv", "percentage", variation, 1}} {
		figures := map[string]float64{}
		for name := range t.Repeats[0].Figures {
			figures[name] = aggregate.of(t.Values(name))
		}
		maps.Copy(add("aggregate", len(t.Repeats), figures, aggregate.timeScale),
			row{"name": t.Name + "_" + aggregate.name, "aggregate_name": aggregate.name, "aggregate_unit": aggregate.unit})
	}
	return rows
}
