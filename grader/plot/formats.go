package plot

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"stride/runtime/protocol"
)

const fontStyle = `text{font-family:"Liberation Sans",Arial,Helvetica,sans-serif!important}`

// SVG draws a chart for a page: on a clear ground, with ink that follows the viewer's light or dark scheme.
// The title and the origin are the picture's name and description; the page shows them beside it.
func SVG(chart protocol.Chart, size Size) ([]byte, []Spot, error) {
	const style = fontStyle + `text{fill:#33302b!important}@media(prefers-color-scheme:dark){text{fill:#d9d5cc!important}` +
		`[style*="stroke:#0072B2"]{stroke:#3d9fdb!important}[style*="fill:#0072B2"]{fill:#3d9fdb!important}}`
	canvas := vgsvg.New(vg.Length(size.Width), vg.Length(size.Height))
	spots, err := paint(chart, draw.Crop(draw.New(canvas), 2, -8, 2, -2), size.Height)
	if err != nil {
		return nil, nil, err
	}
	svg, err := writeSVG(canvas, chart, style, nil)
	return svg, spots, err
}

// Formats lists the extensions that File knows.
func Formats() []string { return []string{".svg", ".png", ".csv"} }

// File is a chart that stands alone, with its title and origin, in the format that an extension names.
func File(chart protocol.Chart, extension string) ([]byte, error) {
	const width, height = 600, 400
	switch strings.ToLower(extension) {
	case ".csv":
		return CSV(chart), nil
	case ".svg":
		canvas := vgsvg.New(width, height)
		spots, err := paint(chart, frame(chart, draw.New(canvas)), height)
		if err != nil {
			return nil, err
		}
		return writeSVG(canvas, chart, fontStyle, spots)
	case ".png":
		canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(192))
		if _, err := paint(chart, frame(chart, draw.New(canvas)), height); err != nil {
			return nil, err
		}
		var png bytes.Buffer
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&png)
		return png.Bytes(), err
	}
	return nil, fmt.Errorf("a chart is saved as %s", strings.Join(Formats(), ", "))
}

// frame writes the title and the origin on a white ground, and returns the room below them.
func frame(chart protocol.Chart, canvas draw.Canvas) draw.Canvas {
	const maxLines = 4
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	area := draw.Crop(canvas, 12, -16, 10, -10)
	style := text.Style{Color: color.Black, Font: sans(13), YAlign: draw.YTop, Handler: plot.DefaultTextHandler}
	write := func(line string) {
		area.FillText(style, vg.Point{X: area.Min.X, Y: area.Max.Y}, line)
		area.Max.Y -= style.Font.Size * 1.35
	}
	write(label(chart.Title))
	style.Color, style.Font = color.Gray{Y: 90}, sans(9)
	for words, lines := strings.Fields(printable(chart.Origin)), 0; len(words) > 0 && lines < maxLines; lines++ {
		fit := 1
		for fit < len(words) && style.Width(strings.Join(words[:fit+1], " ")) < area.Size().X {
			fit++
		}
		write(strings.Join(words[:fit], " "))
		words = words[fit:]
	}
	area.Max.Y -= 4
	return area
}

// writeSVG adds the name, the description, a style and the values on hover, for which vgsvg has no calls.
func writeSVG(canvas *vgsvg.Canvas, chart protocol.Chart, style string, spots []Spot) ([]byte, error) {
	var drawn bytes.Buffer
	if _, err := canvas.WriteTo(&drawn); err != nil {
		return nil, fmt.Errorf("writing SVG: %w", err)
	}
	svg := drawn.Bytes()
	root, end := bytes.Index(svg, []byte("<svg")), bytes.LastIndex(svg, []byte("</svg>"))
	body := root + bytes.IndexByte(svg[root:], '>') + 1
	whole := fmt.Appendf(nil, "%s\n<title>%s</title>\n<desc>%s</desc>\n<style>%s</style>%s", svg[root:body],
		html.EscapeString(printable(chart.Title)), html.EscapeString(printable(chart.Origin)), style, svg[body:end])
	for _, spot := range spots {
		whole = fmt.Appendf(whole, `<circle cx="%.1f" cy="%.1f" r="6" fill-opacity="0"><title>%s</title></circle>`+"\n",
			spot.X, spot.Y, html.EscapeString(spot.Text))
	}
	return append(whole, svg[end:]...), nil
}
