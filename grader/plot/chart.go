// Package plot draws what a program displays: a Chart as SVG, PNG or CSV, a Grid as a heat map, and a Table as text.
//
// They come from a learner's process, so none is trusted: what cannot be
// drawn is an error, and the caller shows the Display's text instead.
package plot

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"stride/runtime/protocol"
)

// The most that one chart may hold.
const (
	MaxSeries = 24
	MaxPoints = 2000

	maxMagnitude  = 1e15
	maxLabelRunes = 60
)

// Size is a picture's extent in points.
type Size struct{ Width, Height float64 }

// Spot is where a point was drawn, in points from the top left, with its values in words.
type Spot struct {
	X, Y float64
	Text string
}

// paint draws a chart's curves, axes and legend.
func paint(chart protocol.Chart, area draw.Canvas, height float64) ([]Spot, error) {
	if err := checkDrawable(chart); err != nil {
		return nil, err
	}
	p := plot.New()
	p.BackgroundColor = nil
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.NRGBA{R: 128, G: 128, B: 128, A: 96}
	grid.Horizontal.Width = 0.5
	p.Add(grid)

	var legend []legendEntry
	counts := map[bool]int{}
	for _, series := range chart.Series {
		entry := legendEntry{name: label(series.Name)}
		for _, part := range curve(series, counts[series.Guide], chart.Steps) {
			p.Add(part)
			entry.parts = append(entry.parts, part)
		}
		counts[series.Guide]++
		legend = append(legend, entry)
	}
	setAxes(p, chart, float64(area.Size().X))
	area = drawLegend(area, p.X.Label.TextStyle, legend)
	p.Draw(area)

	data := p.DataCanvas(area)
	across, up := p.Transforms(&data)
	var spots []Spot
	for _, series := range chart.Series {
		for _, point := range series.Points {
			spots = append(spots, Spot{float64(across(point.X)), height - float64(up(point.Y)), describe(chart, series, point)})
		}
	}
	return spots, nil
}

func describe(chart protocol.Chart, series protocol.Series, point protocol.Point) string {
	text := fmt.Sprintf("%s: %s %s at %s %s", label(series.Name), Value(point), unitOf(chart.YLabel), Number(point.X), unitOf(chart.XLabel))
	if point.Note != "" {
		text += ", " + label(point.Note)
	}
	return text
}

// unitOf is the part of an axis's label that is in brackets, or else all of it.
func unitOf(axis string) string {
	return label(strings.TrimSuffix(axis[strings.LastIndex(axis, "(")+1:], ")"))
}

// Value writes a point's height, and its band if it has one.
func Value(point protocol.Point) string {
	if hasBand(point) {
		return fmt.Sprintf("%s (%s–%s)", Number(point.Y), Number(point.Low), Number(point.High))
	}
	return Number(point.Y)
}

func hasBand(point protocol.Point) bool { return point.Low != 0 || point.High != 0 }

func checkDrawable(chart protocol.Chart) error {
	points := 0
	for _, series := range chart.Series {
		points += len(series.Points)
		for _, point := range series.Points {
			low, high := band(point)
			if !(max(math.Abs(point.X), math.Abs(point.Y), math.Abs(low), math.Abs(high)) <= maxMagnitude) {
				return fmt.Errorf("the point (%g, %g) is too far out to draw", point.X, point.Y)
			}
			if chart.LogX && point.X < 1/maxMagnitude || chart.LogY && min(point.Y, low, high) < 1/maxMagnitude {
				return fmt.Errorf("a logarithmic axis has no place for (%g, %g)", point.X, point.Y)
			}
		}
	}
	if points == 0 {
		return errors.New("the chart has no points")
	}
	if points > MaxPoints || len(chart.Series) > MaxSeries {
		return fmt.Errorf("a chart may have %d curves and %d points; this one has %d and %d",
			MaxSeries, MaxPoints, len(chart.Series), points)
	}
	return nil
}

func sans(size vg.Length) font.Font {
	return font.From(font.Font{Typeface: "Liberation", Variant: "Sans"}, size)
}

func setAxes(p *plot.Plot, chart protocol.Chart, width float64) {
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font = sans(10.5)
		axis.Label.Padding = 6
		axis.Tick.Label.Font = sans(9.5)
		axis.Tick.Length = 4
		axis.Color, axis.Tick.Color = color.Gray{Y: 128}, color.Gray{Y: 128}
	}
	p.X.Label.Text, p.Y.Label.Text = label(chart.XLabel), label(chart.YLabel)

	if chart.LogY {
		fitDecades(&p.Y)
	} else {
		// Bandwidths are compared by ratio, so the vertical axis includes zero.
		p.Y.Min, p.Y.Max = min(p.Y.Min, 0), max(p.Y.Max, 0)
		fitLinear(&p.Y, 6, 0)
	}
	labels := max(2, int(width/55))
	if chart.LogX {
		fitPowersOfTwo(&p.X, labels)
	} else {
		fitLinear(&p.X, labels, leastStep(chart))
	}
}

// leastStep is 1 if the horizontal axis counts whole things, such as threads.
func leastStep(chart protocol.Chart) float64 {
	for _, series := range chart.Series {
		if slices.ContainsFunc(series.Points, func(point protocol.Point) bool { return point.X != math.Trunc(point.X) }) {
			return 0
		}
	}
	return 1
}

// label fits a learner's text for drawing.
func label(text string) string {
	runes := []rune(printable(text))
	if len(runes) > maxLabelRunes {
		return string(runes[:maxLabelRunes-1]) + "…"
	}
	return string(runes)
}

// printable replaces the characters that XML cannot hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}
