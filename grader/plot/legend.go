package plot

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type legendEntry struct {
	name  string
	parts []plot.Plotter
}

// drawLegend sets the entries in rows along the top of area, and returns what
// is left. The plot package's own legend would lie on top of the curves.
func drawLegend(area draw.Canvas, style text.Style, entries []legendEntry) draw.Canvas {
	const rowHeight, sampleWidth, gap = 16, 24, 6
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	at := vg.Point{X: area.Min.X, Y: area.Max.Y - rowHeight}
	for _, entry := range entries {
		width := sampleWidth + gap + style.Width(entry.name)
		if at.X > area.Min.X && at.X+width > area.Max.X {
			at = vg.Point{X: area.Min.X, Y: at.Y - rowHeight}
		}
		sample := draw.Canvas{
			Canvas:    area.Canvas,
			Rectangle: vg.Rectangle{Min: at, Max: at.Add(vg.Point{X: sampleWidth, Y: rowHeight})},
		}
		for _, part := range entry.parts {
			if shown, ok := part.(plot.Thumbnailer); ok {
				shown.Thumbnail(&sample)
			}
		}
		area.FillText(style, at.Add(vg.Point{X: sampleWidth + gap, Y: rowHeight/2 + 1}), entry.name)
		at.X += width + 3*gap
	}
	area.Max.Y = at.Y - gap
	return area
}
