package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"stride/grader/plot"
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

// sheet is a chart being built.
type sheet struct {
	protocol.Chart
	used []mark
}

func (s *sheet) add(m mark, name string, point protocol.Point) {
	at := slices.IndexFunc(s.Series, func(series protocol.Series) bool { return series.Name == name })
	if at < 0 {
		at, s.Series = len(s.Series), append(s.Series, protocol.Series{Name: name})
	}
	s.Series[at].Points, s.used = append(s.Series[at].Points, point), append(s.used, m)
}

func (s *sheet) span() (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, series := range s.Series {
		for _, point := range series.Points {
			least, most = min(least, point.X), max(most, point.X)
		}
	}
	return least, most
}

// guide adds a limit for each space that has one. Shape is given a mark of that space.
func (s *sheet) guide(what string, shape func(mark) []protocol.Point) {
	for _, m := range s.used {
		name := fmt.Sprintf("%s of %s", what, m.space(m.file))
		if m.recorded {
			name = fmt.Sprintf("%s of %s, %s", what, m.hardware(), m.space(m.file))
		}
		if points := shape(m); points != nil && !slices.ContainsFunc(s.Series, func(series protocol.Series) bool { return series.Name == name }) {
			s.Series = append(s.Series, protocol.Series{Name: name, Points: points, Guide: true})
		}
	}
}

func (m mark) ceiling(figure string) float64 {
	return billions(m.file.Context.Number(ceilingKey(figure, m.space(m.file))))
}

// origin says where each part of the chart came from.
func (s *sheet) origin() string {
	var sentences []string
	for _, m := range s.used {
		sentence := "Measured here on " + m.hardware() + "."
		if date, _, _ := strings.Cut(m.file.Context.Text("date"), "T"); m.space(m.file) == protocol.Sim {
			sentence = "Counted by the simulated GPU."
		} else if m.recorded {
			sentence = "Recorded on " + strings.TrimSuffix(m.hardware()+", "+date, ", ") + "."
		}
		if !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	if slices.ContainsFunc(s.used, func(m mark) bool { return len(m.Repeats) > 1 }) {
		sentences = append(sentences, "Points are medians; bands span all repeats.")
	}
	return strings.Join(sentences, " ")
}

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

func (s *sheet) againstSize(marks []mark, figure, quantity, unit string, scale func(float64) float64) {
	for _, m := range marks {
		s.XLabel = cmp.Or(s.XLabel, m.firstSize())
		size, isPlaced := parseSize(m.value(s.XLabel))
		if values := m.Values(figure); isPlaced && values != nil && (figure == results.PagesMigrated || values[0] > 0) {
			s.add(m, m.curve(s.XLabel), pointOf(float64(size), values, scale))
		}
	}
	least, most := s.span()
	s.Title, s.YLabel, s.LogX = quantity+" against "+s.XLabel, quantity+" ("+unit+")", most >= 16*least
	s.LogY = figure != results.PagesMigrated && spansDecades(s.Series, figure == results.RealTime)
	s.guide("measured limit", func(m mark) []protocol.Point {
		if limit := m.ceiling(figure); limit > 0 {
			return []protocol.Point{{X: least, Y: limit}, {X: most, Y: limit}}
		}
		return nil
	})
}

// spansDecades reports whether a linear axis would flatten a whole curve, or with byPoint set, any point.
func spansDecades(curves []protocol.Series, byPoint bool) bool {
	least, most := math.Inf(1), 0.0
	for _, series := range curves {
		low, high := math.Inf(1), 0.0
		for _, point := range series.Points {
			low, high = min(low, point.Y), max(high, point.Y)
		}
		if least, most = min(least, high), max(most, high); byPoint {
			least = min(least, low)
		}
	}
	return most > 30*least
}

// scaling draws, at the largest size, the speed-up over the fewest threads.
func (s *sheet) scaling(marks []mark) {
	marks = slices.DeleteFunc(marks, func(m mark) bool { return m.value(threadsAxis) == "" || m.Values(results.RealTime).Median() <= 0 })
	if len(marks) == 0 {
		return
	}
	count := func(m mark, name string) float64 {
		size, _ := parseSize(m.value(name))
		return float64(size)
	}
	size := marks[0].firstSize()
	largest := slices.MaxFunc(marks, func(a, b mark) int { return cmp.Compare(count(a, size), count(b, size)) }).value(size)
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(count(a, threadsAxis), count(b, threadsAxis)) })
	baselines := map[string]float64{}
	for _, m := range marks {
		if m.value(size) != largest {
			continue
		}
		name, times := m.curve(threadsAxis), m.Values(results.RealTime)
		baselines[name] = cmp.Or(baselines[name], times.Median())
		s.add(m, name, pointOf(count(m, threadsAxis), times, func(seconds float64) float64 { return baselines[name] / seconds }))
	}
	least, most := s.span()
	s.Title, s.XLabel, s.YLabel = "Strong scaling", "threads", "Speed-up over "+plot.Count(int(least), "thread")+" (×)"
	s.Series = append(s.Series, protocol.Series{Name: "ideal", Guide: true, Points: []protocol.Point{{X: least, Y: 1}, {X: most, Y: most / least}}})
}

func (s *sheet) roofline(marks []mark) {
	for _, m := range marks {
		if flops, bytes := m.Values(results.FlopsPerSecond), m.Values(results.BytesPerSecond); flops.Median() > 0 && bytes.Median() > 0 {
			point, size := pointOf(flops.Median()/bytes.Median(), flops, billions), m.firstSize()
			point.Note = strings.TrimSpace(size + " " + m.value(size))
			s.add(m, m.curve(size), point)
		}
	}
	for i := range s.Series {
		s.Series[i].Scattered = true
	}
	least, most := s.span()
	s.Title, s.XLabel, s.YLabel, s.LogX, s.LogY = "Roofline", "Arithmetic intensity (FLOP/byte)", "Arithmetic (GFLOP/s)", true, true
	s.guide("measured roof", func(m mark) []protocol.Point {
		bandwidth, arithmetic := m.ceiling(results.BytesPerSecond), m.ceiling(results.FlopsPerSecond)
		if bandwidth <= 0 || arithmetic <= 0 {
			return nil
		}
		ridge := arithmetic / bandwidth
		first, last := min(least, ridge)/2, max(most, 2*ridge)*2
		return []protocol.Point{{X: first, Y: first * bandwidth}, {X: ridge, Y: arithmetic}, {X: last, Y: arithmetic}}
	})
}
