package compare

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"stride/grader/results"
)

// Summary sums up some tests.
type Summary struct {
	Group string `json:"group,omitempty"`
	Tests int    `json:"tests"`

	Improved  int `json:"improved"`
	Regressed int `json:"regressed"`
	Unchanged int `json:"unchanged"`
	Undecided int `json:"undecided"`
	// Better and Worse go by the means alone, significant or not.
	Better int `json:"better"`
	Worse  int `json:"worse"`

	// MeanPercent is the mean of the tests' changes. GeomeanPercent is the change of
	// their geometric mean, in which a halving and a doubling cancel. Each is absent if a figure of 0 leaves it undefined.
	MeanPercent    *float64 `json:"mean_percent,omitempty"`
	GeomeanPercent *float64 `json:"geomean_percent,omitempty"`
}

func summaryOf(group string, tests []Test) Summary {
	s := Summary{Group: group, Tests: len(tests)}
	counts := map[Verdict]*int{Improved: &s.Improved, Regressed: &s.Regressed, Unchanged: &s.Unchanged, TooNoisy: &s.Undecided, TooFew: &s.Undecided}
	var percents, logarithms []float64
	for _, test := range tests {
		if *counts[test.Verdict]++; test.worsening < 0 {
			s.Better++
		} else if test.worsening > 0 {
			s.Worse++
		}
		if test.Percent != nil {
			percents = append(percents, *test.Percent)
		}
		if test.Old.Mean == test.New.Mean {
			logarithms = append(logarithms, 0)
		} else if test.Old.Mean > 0 && test.New.Mean > 0 {
			logarithms = append(logarithms, math.Log(test.New.Mean)-math.Log(test.Old.Mean))
		}
	}
	if len(percents) == len(tests) {
		s.MeanPercent = new(results.Values(percents).Mean())
	}
	if len(logarithms) == len(tests) {
		s.GeomeanPercent = new(100 * math.Expm1(results.Values(logarithms).Mean()))
	}
	return s
}

func (r *Report) summarise() {
	r.Overall = summaryOf("", r.Tests)
	groups := map[string][]Test{}
	for _, test := range r.Tests {
		groups[test.Group] = append(groups[test.Group], test)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		r.Groups = append(r.Groups, summaryOf(name, groups[name]))
	}
}

func (r *Report) warn(before, after Case, expected []string) {
	say := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	files := slices.Concat(before.Files, after.Files)
	keys := map[string]bool{}
	for _, file := range files {
		for key := range file.Context {
			keys[key] = true
		}
		if file.Context.Text("cpu_scaling_enabled") == "true" {
			say("%s was measured with CPU frequency scaling on, which adds noise.", file.Name)
		}
	}
	incidental := slices.Concat(expected, []string{"date", "executable", "load_avg", "mhz_per_cpu"})
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		value := func(file *results.File) string {
			if text := file.Context.Text(key); text != "" {
				return fmt.Sprintf("%q", text)
			}
			return "unset"
		}
		other := slices.IndexFunc(files, func(file *results.File) bool { return value(file) != value(files[0]) })
		if other >= 0 && !slices.Contains(incidental, key) && !strings.HasPrefix(key, "peak_") {
			say("The contexts differ: %s is %s in %s, and %s in %s.", key, value(files[0]), files[0].Name, value(files[other]), files[other].Name)
		}
	}
	if slices.ContainsFunc(r.Tests, Test.disturbed) {
		say("Other programs kept the processors busy during the measurements. Measure again on a quiet machine.")
	}
	if slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Verdict == TooFew }) {
		say("One repeat cannot tell a change from noise. Give several files a side, or use --benchmark_repetitions=10 or stride sweep.")
	}
}
