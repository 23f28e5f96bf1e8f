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
	if slices.ContainsFunc(s.used, func(m mark) bool { return m.Crowded(m.file.Context) }) {
		sentences = append(sentences, "Other programs were competing for the processors.")
	}
	return strings.Join(sentences, " ")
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
			// Rounding drops the division's error, which would give equal intensities rows of their own in the table.
			intensity := float64(float32(flops.Median() / bytes.Median()))
			point, size := pointOf(intensity, flops, billions), m.firstSize()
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
