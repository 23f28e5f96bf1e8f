// Package compare says what changed between two cases, and how sure that is.
//
// A case is one or more result files, whose repeats are pooled by test. A change is one of the mean. It is
// claimed only if it is significant, if it is large enough not to be a machine's drift, and if the median
// has moved with it, so that no outlier makes it alone. Where the spread or the machine's load would hide a
// change or feign one, the verdict is that it is too noisy to tell.
package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stride/grader/results"
)

// Case is one side of a comparison.
type Case struct {
	Name  string
	Files []*results.File
}

// NewCase names a case after its files, of which there must be some.
func NewCase(files []*results.File) Case {
	if len(files) > 1 {
		return Case{fmt.Sprintf("%s and %d more", files[0].Name, len(files)-1), files}
	}
	return Case{files[0].Name, files}
}

// Options shape a comparison.
type Options struct {
	// Metric is the figure to compare. If empty it is real_time, or for the simulator's results pages_migrated.
	Metric string
	// MinChange is the smallest change that counts, as a fraction.
	MinChange float64
	Groups    Groups
	// Expected are keys by which the contexts are meant to differ.
	Expected []string
}

// Verdict is what can be said of one test.
type Verdict string

// The verdicts.
const (
	Improved  Verdict = "improved"
	Regressed Verdict = "regressed"
	Unchanged Verdict = "no change"
	TooNoisy  Verdict = "too noisy to tell"
	TooFew    Verdict = "too few repeats to tell"
)

// Test is the comparison of a test that both cases have.
type Test struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	Old   Side   `json:"old"`
	New   Side   `json:"new"`
	// Percent is the change of the mean. It is absent if the old mean is 0 and the new is not.
	Percent *float64 `json:"percent,omitempty"`
	// P is absent if there are too few repeats, or if the figure is an exact count.
	P       *float64 `json:"p,omitempty"`
	Verdict Verdict  `json:"verdict"`

	// worsening is the change as a fraction, and positive if it is for the worse.
	worsening float64
}

// Side is a test's figure in one case. Times are in seconds.
type Side struct {
	Mean    float64 `json:"mean"`
	Repeats int     `json:"repeats"`

	// values are all repeats, and means has one for each file.
	values, means       results.Values
	crowded, summarised bool
	// others is the share of the machine that other programs kept busy.
	others float64
	failed string
}

// Report is a whole comparison.
type Report struct {
	Old    string `json:"old"`
	New    string `json:"new"`
	Metric string `json:"metric"`

	Tests   []Test    `json:"tests"`
	Overall Summary   `json:"overall"`
	Groups  []Summary `json:"groups"`

	OnlyOld []string `json:"only_old,omitempty"`
	OnlyNew []string `json:"only_new,omitempty"`
	// Failed has a sentence for each test that has an error, or lacks the metric.
	Failed   []string `json:"failed,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	// broken are the tests that worked in the old case and fail in the new.
	broken []string
}

// Compare compares two cases. It fails if they have no test in common.
func Compare(before, after Case, options Options) (*Report, error) {
	r := &Report{Old: before.Name, New: after.Name, Metric: cmp.Or(options.Metric, defaultMetric(before))}
	oldNames, olds := before.pool(r.Metric)
	newNames, news := after.pool(r.Metric)
	for _, name := range oldNames {
		a, b := olds[name], news[name]
		if b == nil {
			r.OnlyOld = append(r.OnlyOld, name)
			continue
		}
		r.noteFailure(name, before.Name, a)
		if r.noteFailure(name, after.Name, b); b.failed != "" && a.failed == "" {
			r.broken = append(r.broken, name)
		}
		if a.values != nil && b.values != nil {
			r.Tests = append(r.Tests, judge(Test{Name: name, Group: options.Groups.Of(name), Old: *a, New: *b}, r.Metric, options.MinChange))
		}
	}
	r.OnlyNew = slices.DeleteFunc(slices.Clone(newNames), func(name string) bool { return olds[name] != nil })
	switch {
	case r.Tests == nil && r.Failed != nil:
		return nil, fmt.Errorf("no test can be compared: %s", r.Failed[0])
	case r.Tests == nil:
		return nil, fmt.Errorf("%s and %s have no test in common: one has %s, and the other %s", before.Name, after.Name, some(oldNames), some(newNames))
	}
	r.summarise()
	r.warn(before, after, options.Expected)
	if options.Groups != nil && !slices.ContainsFunc(oldNames, func(name string) bool { return options.Groups.ruleFor(name) >= 0 }) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("No line of the file of groups matches a test, such as %s. Each line has a test's name first, and then its group.", oldNames[0]))
	}
	return r, nil
}

func some(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (r *Report) noteFailure(name, where string, side *Side) {
	if side.failed != "" || side.values == nil {
		r.Failed = append(r.Failed, fmt.Sprintf("%s in %s: %s", name, where, cmp.Or(side.failed, "it has no "+r.Metric)))
	}
}

func defaultMetric(c Case) string {
	for _, test := range c.Files[0].Tests {
		if test.Values(results.PagesMigrated) != nil && test.Values(results.RealTime).Mean() == 0 {
			return results.PagesMigrated
		}
	}
	return results.RealTime
}

// pool gathers each test's repeats from all files.
func (c Case) pool(metric string) (names []string, sides map[string]*Side) {
	sides = map[string]*Side{}
	for _, file := range c.Files {
		for _, test := range file.Tests {
			side := sides[test.Name]
			if side == nil {
				side = &Side{}
				names, sides[test.Name] = append(names, test.Name), side
			}
			side.values, side.failed = append(side.values, test.Values(metric)...), cmp.Or(side.failed, test.Error)
			if values := test.Values(metric); values != nil {
				side.means = append(side.means, values.Mean())
			}
			side.crowded, side.summarised = side.crowded || test.Crowded(file.Context), side.summarised || test.Summarised
			side.others = max(side.others, test.Values(results.OtherBusyCPUs).Median()/max(1, file.Context.Number("num_cpus")))
		}
	}
	for _, side := range sides {
		slices.Sort(side.values)
		slices.Sort(side.means)
		side.Mean, side.Repeats = side.values.Mean(), len(side.values)
	}
	return names, sides
}

// Gate lists the tests that are worse by more than a fraction or have begun to fail, and
// those that seem worse by that much, but were not measured well enough to tell.
func (r *Report) Gate(threshold float64) (failed, undecided []string) {
	failed = slices.Clone(r.broken)
	for _, test := range r.Tests {
		switch {
		case test.worsening <= threshold:
		case test.Verdict == Regressed:
			failed = append(failed, test.Name)
		case test.Verdict == TooNoisy || test.Verdict == TooFew:
			undecided = append(undecided, test.Name)
		}
	}
	return failed, undecided
}
