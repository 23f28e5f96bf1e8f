// Package plot draws what a program displays: a Chart as SVG, and a Grid as a heat map.
//
// Both come from a learner's process, so neither is trusted: what cannot be
// drawn is an error, and the caller shows the Display's text instead.
package plot

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"stride/runtime/protocol"
)

// The most that one chart may hold.
const (
	MaxSeries = 12
	MaxPoints = 2000

	maxMagnitude  = 1e15
	maxLabelRunes = 60
)

// Size is a picture's extent in points.
type Size struct{ Width, Height float64 }

// SVG draws a chart's curves, axes and legend on a clear ground, with ink that
// follows the viewer's light or dark scheme. The title and the origin are the
// picture's name and description; a page shows them beside it.
func SVG(chart protocol.Chart, size Size) ([]byte, error) {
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
	for i, series := range chart.Series {
		line, marks, err := curve(series, i)
		if err != nil {
			return nil, err
		}
		p.Add(line, marks)
		legend = append(legend, legendEntry{label(series.Name), line, marks})
	}
	setAxes(p, chart, size)

	canvas := vgsvg.New(vg.Length(size.Width), vg.Length(size.Height))
	area := draw.Crop(draw.New(canvas), 2, -8, 2, -2)
	p.Draw(drawLegend(area, p.X.Label.TextStyle, legend))

	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return nil, fmt.Errorf("writing SVG: %w", err)
	}
	return annotate(svg.Bytes(), chart), nil
}

func checkDrawable(chart protocol.Chart) error {
	points := 0
	for _, series := range chart.Series {
		points += len(series.Points)
		for _, point := range series.Points {
			if !(math.Abs(point.X) <= maxMagnitude && math.Abs(point.Y) <= maxMagnitude) {
				return fmt.Errorf("the point (%g, %g) is too far out to draw", point.X, point.Y)
			}
			if chart.LogX && point.X < 1/maxMagnitude {
				return fmt.Errorf("a logarithmic axis has no place for %g", point.X)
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

// curve styles the nth series. Colours are from Okabe and Ito's colour-blind-safe
// set, and the marks differ too, so that colour is never the only clue.
func curve(series protocol.Series, n int) (*plotter.Line, *plotter.Scatter, error) {
	colours := []color.RGBA{
		{0x00, 0x72, 0xB2, 0xFF}, {0xD5, 0x5E, 0x00, 0xFF}, {0x00, 0x9E, 0x73, 0xFF},
		{0xCC, 0x79, 0xA7, 0xFF}, {0xE6, 0x9F, 0x00, 0xFF}, {0x56, 0xB4, 0xE9, 0xFF},
	}
	shapes := []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.CrossGlyph{},
	}
	points := make(plotter.XYs, len(series.Points))
	for i, point := range series.Points {
		points[i] = plotter.XY{X: point.X, Y: point.Y}
	}
	line, marks, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, nil, fmt.Errorf("drawing %q: %w", label(series.Name), err)
	}
	line.Color, line.Width = colours[n%len(colours)], 1.6
	if n >= len(colours) {
		line.Dashes = []vg.Length{5, 3}
	}
	marks.GlyphStyle = draw.GlyphStyle{Color: line.Color, Radius: 3, Shape: shapes[n%len(shapes)]}
	return line, marks, nil
}

func setAxes(p *plot.Plot, chart protocol.Chart, size Size) {
	sans := font.Font{Typeface: "Liberation", Variant: "Sans"}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font = font.From(sans, 10.5)
		axis.Label.Padding = 6
		axis.Tick.Label.Font = font.From(sans, 9.5)
		axis.Tick.Length = 4
		axis.Color, axis.Tick.Color = color.Gray{Y: 128}, color.Gray{Y: 128}
	}
	p.X.Label.Text, p.Y.Label.Text = label(chart.XLabel), label(chart.YLabel)

	// Bandwidths are compared by ratio, so the vertical axis includes zero.
	p.Y.Min, p.Y.Max = min(p.Y.Min, 0), max(p.Y.Max, 0)
	fitLinear(&p.Y, 6)
	labels := max(2, int(size.Width/55))
	if chart.LogX {
		fitPowersOfTwo(&p.X, labels)
	} else {
		fitLinear(&p.X, labels)
	}
}

// annotate adds the name, the description and the dark scheme, for which vgsvg has no calls.
func annotate(svg []byte, chart protocol.Chart) []byte {
	const style = `text{font-family:"Liberation Sans",Arial,Helvetica,sans-serif!important;fill:#33302b!important}` +
		`@media(prefers-color-scheme:dark){text{fill:#d9d5cc!important}` +
		`[style*="stroke:#0072B2"]{stroke:#3d9fdb!important}[style*="fill:#0072B2"]{fill:#3d9fdb!important}}`
	root := bytes.Index(svg, []byte("<svg"))
	body := root + bytes.IndexByte(svg[root:], '>') + 1
	return fmt.Appendf(nil, "%s\n<title>%s</title>\n<desc>%s</desc>\n<style>%s</style>%s", svg[root:body],
		html.EscapeString(printable(chart.Title)), html.EscapeString(printable(chart.Origin)), style, svg[body:])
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
