package web

import (
	"cmp"
	"html/template"
	"strings"
	"unicode"

	"stride/grader/plot"
	"stride/runtime/protocol"
)

type chartFigure struct {
	*protocol.Chart
	// A phone gets a drawing of its own, since a wide one scaled down has unreadable labels.
	Wide, Narrow drawing
	// SVG and CSV are for saving, under FileName. The page's script makes the PNG from that SVG.
	SVG, CSV template.URL
	FileName string
}

type drawing struct {
	plot.Size
	Class string
	Image template.URL
	Spots []plot.Spot
}

func (d drawing) Srcset() template.Srcset { return template.Srcset(d.Image) }

// drawChart leaves the files out of a chart that is still growing.
func drawChart(chart *protocol.Chart, final bool) (*chartFigure, error) {
	// The legend lies above the curves, and must not squeeze them.
	legend := float64(max(0, len(chart.Series)-3))
	result := &chartFigure{
		Chart:  chart,
		Wide:   drawing{Class: "wide", Size: plot.Size{Width: 500, Height: 270 + 8*legend}},
		Narrow: drawing{Class: "narrow", Size: plot.Size{Width: 270, Height: 250 + 16*legend}},
	}
	for _, d := range []*drawing{&result.Wide, &result.Narrow} {
		svg, spots, err := plot.SVG(*chart, d.Size)
		if err != nil {
			return nil, err
		}
		d.Image, d.Spots = dataURL("image/svg+xml", svg), spots
	}
	if !final {
		return result, nil
	}
	svg, err := plot.File(*chart, ".svg")
	words := strings.FieldsFunc(strings.ToLower(chart.Title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	result.FileName = cmp.Or(strings.Join(words[:min(len(words), 6)], "-"), "chart")
	result.SVG, result.CSV = dataURL("image/svg+xml", svg), dataURL("text/csv", plot.CSV(*chart))
	return result, err
}
