// Package chart plots what a program measures. In a notebook a chart is drawn;
// elsewhere it is printed as a table.
package chart

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"stride/runtime/internal/core"
	"stride/runtime/par"
	"stride/runtime/protocol"
)

const maxSeries = 24

// Chart collects curves until it is shown.
type Chart struct{ content *protocol.Chart }

// Bandwidth begins a chart of GB/s against a size, such as a number of rows.
func Bandwidth(title, xLabel string) *Chart {
	return &Chart{&protocol.Chart{Title: title, XLabel: xLabel, YLabel: "Bandwidth (GB/s)"}}
}

// Add puts a point on the named curve. The rate of an interpreted kernel is no measurement, and is left out.
func (c *Chart) Add(series string, x int, rate par.Rate) {
	y, measured := rate.GBPerSecond()
	if !measured {
		return
	}
	at := slices.IndexFunc(c.content.Series, func(s protocol.Series) bool { return s.Name == series })
	if at < 0 && len(c.content.Series) == maxSeries {
		core.Fail("chart %q cannot have more than %d curves; give points of one curve the same series name", c.content.Title, maxSeries)
	}
	if at < 0 {
		at = len(c.content.Series)
		c.content.Series = append(c.content.Series, protocol.Series{Name: series})
	}
	curve := &c.content.Series[at]
	curve.Points = append(curve.Points, protocol.Point{X: float64(x), Y: y})
}

// Show displays the chart.
func (c *Chart) Show() {
	if len(c.content.Series) == 0 {
		reason := "no points were added"
		if !core.Compiled() {
			reason = "kernels were interpreted, so there are no GB/s figures"
		}
		show(protocol.Display{Text: fmt.Sprintf("%s: nothing to plot: %s", c.content.Title, reason)})
		return
	}
	chart := *c.content
	chart.Origin = fmt.Sprintf("Measured on this machine: space %s, concurrency %d", core.Space(), core.Concurrency())
	sizes := sizesOf(chart)
	chart.LogX = sizes[0] > 0 && sizes[len(sizes)-1] >= 16*sizes[0]
	show(protocol.Display{Text: table(chart, sizes), Chart: &chart})
}

func show(display protocol.Display) { core.Report(protocol.Report{Display: &display}, display.Text) }

func sizesOf(chart protocol.Chart) []float64 {
	var sizes []float64
	for _, series := range chart.Series {
		for _, point := range series.Points {
			sizes = append(sizes, point.X)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

func table(chart protocol.Chart, sizes []float64) string {
	rows := make([]string, 1+len(sizes))
	rows[0] = chart.XLabel + "\t"
	for i, size := range sizes {
		rows[1+i] = fmt.Sprintf("%.0f\t", size)
	}
	for _, series := range chart.Series {
		figures := map[float64][]string{}
		for _, point := range series.Points {
			figures[point.X] = append(figures[point.X], core.Figure(point.Y))
		}
		rows[0] += series.Name + "\t"
		for i, size := range sizes {
			rows[1+i] += strings.Join(figures[size], ", ") + "\t"
		}
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(columns, strings.Join(rows, "\n")) // a Builder cannot fail
	_ = columns.Flush()
	return fmt.Sprintf("%s: %s\n%s%s", chart.Title, chart.YLabel, &text, chart.Origin)
}
