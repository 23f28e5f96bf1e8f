package plot

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"stride/runtime/protocol"
)

// curve styles the nth series, or the nth guide. Colours are from Okabe and Ito's
// colour-blind-safe set, and marks and dashes differ too, so that colour is never the only clue.
func curve(series protocol.Series, n int, steps bool) []plot.Plotter {
	colours := []color.NRGBA{
		{0x00, 0x72, 0xB2, 0xFF}, {0xD5, 0x5E, 0x00, 0xFF}, {0x00, 0x9E, 0x73, 0xFF},
		{0xCC, 0x79, 0xA7, 0xFF}, {0xE6, 0x9F, 0x00, 0xFF}, {0x56, 0xB4, 0xE9, 0xFF},
	}
	shapes := []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.CrossGlyph{}, draw.TriangleGlyph{},
	}
	dashes := [][]vg.Length{nil, {6, 3}, {1.5, 2.5}, {8, 3, 1.5, 3}, {3, 6}}
	points := make(plotter.XYs, len(series.Points))
	for i, point := range series.Points {
		points[i] = plotter.XY{X: point.X, Y: point.Y}
	}
	colour := colours[n%len(colours)]
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1.6, Dashes: dashes[n/len(colours)%len(dashes)]}}
	marks := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: 3, Shape: shapes[n%len(shapes)]}}
	switch {
	case series.Guide:
		line.LineStyle = draw.LineStyle{Color: color.Gray{Y: 128}, Width: 1.2, Dashes: dashes[1+n%(len(dashes)-1)]}
		return []plot.Plotter{line}
	case steps:
		line.StepStyle, line.Dashes = plotter.PostStep, dashes[n%len(dashes)]
		return []plot.Plotter{line}
	case series.Scattered:
		return []plot.Plotter{errorBand{series, colour}, marks}
	}
	return []plot.Plotter{errorBand{series, colour}, line, marks}
}

func band(point protocol.Point) (low, high float64) {
	if hasBand(point) {
		return point.Low, point.High
	}
	return point.Y, point.Y
}

// errorBand shades a curve's band, or gives each point a bar if they are not joined.
type errorBand struct {
	protocol.Series
	colour color.NRGBA
}

func (b errorBand) Plot(canvas draw.Canvas, p *plot.Plot) {
	if !slices.ContainsFunc(b.Points, hasBand) {
		return
	}
	across, up := p.Transforms(&canvas)
	var lows, highs []vg.Point
	for _, point := range b.Points {
		low, high := band(point)
		x := across(point.X)
		if b.Scattered || len(b.Points) == 1 {
			canvas.StrokeLine2(draw.LineStyle{Color: b.colour, Width: 0.8}, x, up(low), x, up(high))
		} else {
			lows, highs = append(lows, vg.Point{X: x, Y: up(low)}), append(highs, vg.Point{X: x, Y: up(high)})
		}
	}
	slices.Reverse(highs)
	b.colour.A = 56
	canvas.FillPolygon(b.colour, append(lows, highs...))
}

func (b errorBand) DataRange() (xMin, xMax, yMin, yMax float64) {
	var ends plotter.XYs
	for _, point := range b.Points {
		low, high := band(point)
		ends = append(ends, plotter.XY{X: point.X, Y: low}, plotter.XY{X: point.X, Y: high})
	}
	return plotter.XYRange(ends)
}
