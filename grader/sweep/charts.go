package sweep

import (
	"cmp"
	"slices"
	"strings"

	"stride/grader/results"
	"stride/runtime/protocol"
)

// Kind is a kind of chart.
type Kind string

// The kinds of chart. The first four are against the first size.
const (
	Bandwidth  Kind = "bandwidth"
	Throughput Kind = "throughput"
	Time       Kind = "time"
	Pages      Kind = "pages"
	Scaling    Kind = "scaling"
	Roofline   Kind = "roofline"
)

// Kinds lists them all.
func Kinds() []Kind { return []Kind{Bandwidth, Throughput, Time, Pages, Scaling, Roofline} }

// Needs says what results must have for a chart of this kind.
func (k Kind) Needs() string {
	return map[Kind]string{
		Bandwidth: "--size, and a par.Benchmark whose cost has Bytes", Throughput: "--size, and a par.Benchmark whose cost has Flops",
		Time: "--size, on a space other than sim", Pages: "--size, on the sim space", Scaling: "several --threads",
		Roofline: "a par.Benchmark whose cost has both Bytes and Flops",
	}[k]
}

// Drawing is results to be drawn together.
type Drawing struct {
	// Own were measured just now. Recorded were measured at another time, and their curves are labelled with their hardware.
	Own, Recorded []*results.File
}

// mark is a test, ready to be placed on a chart.
type mark struct {
	*results.Test
	coordinates
	file     *results.File
	recorded bool
	// prefix is what tells this test's curves from those of other labels and files.
	prefix []string
}

func (d Drawing) marks() (marks []mark) {
	labels := map[string]bool{}
	for i, file := range slices.Concat(d.Own, d.Recorded) {
		for _, test := range file.Tests {
			if len(test.Repeats) > 0 {
				marks = append(marks, mark{Test: test, coordinates: coordinatesOf(test), file: file, recorded: i >= len(d.Own)})
				labels[marks[len(marks)-1].label] = true
			}
		}
	}
	for i := range marks {
		m := &marks[i]
		if m.recorded && len(d.Own)+len(d.Recorded) > 1 {
			m.prefix = append(m.prefix, m.hardware())
		}
		if !m.recorded && len(d.Own) > 1 || m.recorded && len(d.Recorded) > 1 {
			m.prefix = append(m.prefix, m.file.Name)
		}
		if len(labels) > 1 {
			m.prefix = append(m.prefix, m.label)
		}
	}
	return marks
}

func (m mark) hardware() string { return m.file.Context.Hardware(m.space(m.file)) }

// curve names the series on which a mark lies, when one argument runs along the horizontal axis.
func (m mark) curve(along string) string {
	return cmp.Or(strings.Join(slices.Concat(m.prefix, m.words(along)), ", "), m.label)
}

// pointOf is the median of some values, with a band from the least to the most.
func pointOf(x float64, values results.Values, scale func(float64) float64) protocol.Point {
	point := protocol.Point{X: x, Y: scale(values.Median())}
	if len(values) > 1 {
		first, last := scale(values[0]), scale(values[len(values)-1])
		point.Low, point.High = min(first, last), max(first, last)
	}
	return point
}

func billions(x float64) float64 { return x / 1e9 }

// Chart draws one kind, or reports that the results have nothing for it.
func (d Drawing) Chart(kind Kind) (protocol.Chart, bool) {
	s, marks := &sheet{}, d.marks()
	switch kind {
	case Bandwidth:
		s.againstSize(marks, results.BytesPerSecond, "Bandwidth", "GB/s", billions)
	case Throughput:
		s.againstSize(marks, results.FlopsPerSecond, "Arithmetic", "GFLOP/s", billions)
	case Time:
		s.againstSize(marks, results.RealTime, "Time of a call", "ms", func(seconds float64) float64 { return seconds * 1e3 })
	case Pages:
		s.againstSize(marks, results.PagesMigrated, "Pages migrated", "pages", func(pages float64) float64 { return pages })
	case Scaling:
		s.scaling(marks)
	case Roofline:
		s.roofline(marks)
	}
	for _, series := range s.Series {
		slices.SortStableFunc(series.Points, func(a, b protocol.Point) int { return cmp.Compare(a.X, b.X) })
	}
	s.Origin = s.origin()
	return s.Chart, len(s.used) > 0
}

// Charts draws the most telling chart against size, and then those of scaling and the roofline, as far as the results allow.
func (d Drawing) Charts() (kinds []Kind, charts []protocol.Chart) {
	for _, choices := range [][]Kind{{Bandwidth, Throughput, Pages, Time}, {Scaling}, {Roofline}} {
		for _, kind := range choices {
			if chart, ok := d.Chart(kind); ok {
				kinds, charts = append(kinds, kind), append(charts, chart)
				break
			}
		}
	}
	return kinds, charts
}
