package compare

import (
	"math"
	"strings"

	"golang.org/x/perf/benchmath"

	"stride/grader/results"
)

const (
	alpha = 0.05
	// DefaultMinChange is about what a quiet machine drifts by between two runs of a suite.
	DefaultMinChange = 0.05
	// noisyFrom is the uncertainty of a change beyond which finding none would mean little.
	noisyFrom = 0.10
)

func relative(before, after float64) float64 {
	if before == after {
		return 0
	}
	return (after - before) / math.Abs(before)
}

// disturbed reports whether load spoils a comparison. Even on spare cores it takes memory's bandwidth, so it must be alike on both sides.
func (t Test) disturbed() bool {
	return t.Old.crowded || t.New.crowded || math.Abs(t.Old.others-t.New.others) > 0.25
}

func judge(t Test, metric string, minChange float64) Test {
	a, b := t.Old.values, t.New.values
	change := relative(t.Old.Mean, t.New.Mean)
	if !math.IsInf(100*change, 0) {
		t.Percent = new(100 * change)
	}
	if t.worsening = change; strings.HasSuffix(metric, "_per_second") {
		t.worsening = -change
	}
	direction := Regressed
	if t.worsening < 0 {
		direction = Improved
	}
	exact := metric == results.PagesMigrated
	if !exact && min(len(a), len(b)) > 1 {
		t.P = new(significance(a, b, !t.Old.summarised && !t.New.summarised))
		// The repeats in one file share its luck, so where there are enough files, those must differ too.
		if min(len(t.Old.means), len(t.New.means)) >= 3 {
			*t.P = max(*t.P, significance(t.Old.means, t.New.means, true))
		}
	}
	ofMedian := relative(a.Median(), b.Median())
	large := math.Abs(change) > minChange
	switch {
	case exact && change != 0:
		t.Verdict = direction
	case exact:
		t.Verdict = Unchanged
	case t.disturbed():
		t.Verdict = TooNoisy
	case t.P == nil:
		t.Verdict = TooFew
	case *t.P < alpha && large && ofMedian*change > 0 && math.Abs(ofMedian) > minChange:
		t.Verdict = direction
	case math.Hypot(a.Uncertainty(), b.Uncertainty()) > max(noisyFrom, minChange) || math.Abs(change) > max(noisyFrom, minChange):
		t.Verdict = TooNoisy
	default:
		t.Verdict = Unchanged
	}
	return t
}

// significance is the p-value of Mann and Whitney's test, which assumes nothing of the noise. With under four repeats
// that can never be significant, and with only aggregates it has no ranks, so Welch's t-test serves then.
func significance(a, b results.Values, ranked bool) float64 {
	switch {
	case ranked && min(len(a), len(b)) >= 4:
		return benchmath.AssumeNothing.Compare(a.Sample(), b.Sample()).P
	case a.Deviation() == 0 && b.Deviation() == 0 && a[0] != b[0]:
		return 0
	}
	if p := benchmath.AssumeNormal.Compare(a.Sample(), b.Sample()).P; !math.IsNaN(p) {
		return p
	}
	return 1
}
