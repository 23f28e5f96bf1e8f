package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stride/runtime/protocol"
)

func chartOf(logX bool, points ...protocol.Point) protocol.Chart {
	return protocol.Chart{
		Title: "Bandwidth", XLabel: "rows", YLabel: "GB/s", LogX: logX, Origin: "Measured here",
		Series: []protocol.Series{{Name: "LayoutLeft", Points: points}},
	}
}

// texts returns the character data of an SVG, and fails if it is not well formed.
func texts(t rapid.TB, svg []byte) []string {
	var found []string
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, svg)
		}
		if data, ok := token.(xml.CharData); ok {
			found = append(found, string(data))
		}
	}
}

func TestSVGHoldsLabelsAsText(t *testing.T) {
	chart := chartOf(true, protocol.Point{X: 16, Y: 2.5}, protocol.Point{X: 4096, Y: 17})
	chart.Series[0].Name = "</text><script>\x00&"
	chart.Origin = "</desc>here"
	svg, _, err := SVG(chart, Size{600, 300})
	if err != nil {
		t.Fatal(err)
	}
	found := texts(t, svg)
	for _, want := range []string{"Bandwidth", "</desc>here", "</text><script> &", "rows", "GB/s", "16", "4,096", "0", "20"} {
		if !slices.Contains(found, want) {
			t.Errorf("no %q among %q", want, found)
		}
	}
}

func TestUndrawableChartsAreRefused(t *testing.T) {
	for want, chart := range map[string]protocol.Chart{
		"no points":   chartOf(false),
		"logarithmic": chartOf(true, protocol.Point{X: 0, Y: 1}),
		"too far out": chartOf(false, protocol.Point{X: 1, Y: math.MaxFloat64}),
		"2000 points": chartOf(false, make([]protocol.Point, MaxPoints+1)...),
	} {
		if _, _, err := SVG(chart, Size{600, 300}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyDrawableChartIsWellFormed(t *testing.T) {
	charts := rapid.Custom(func(t *rapid.T) protocol.Chart {
		chart := protocol.Chart{LogX: rapid.Bool().Draw(t, "log"), Title: rapid.String().Draw(t, "title")}
		least := -maxMagnitude
		if chart.LogX {
			least = 1 / maxMagnitude
		}
		lowest := -maxMagnitude
		if chart.Steps, chart.LogY = rapid.Bool().Draw(t, "steps"), rapid.Bool().Draw(t, "log y"); chart.LogY {
			lowest = 1 / maxMagnitude
		}
		point := rapid.Custom(func(t *rapid.T) protocol.Point {
			return protocol.Point{
				X: rapid.Float64Range(least, maxMagnitude).Draw(t, "x"),
				Y: rapid.Float64Range(lowest, maxMagnitude).Draw(t, "y"),
			}
		})
		for n := range rapid.IntRange(1, MaxSeries).Draw(t, "series") {
			chart.Series = append(chart.Series, protocol.Series{
				Name:   rapid.String().Draw(t, "name"),
				Guide:  rapid.Bool().Draw(t, "guide"),
				Points: rapid.SliceOfN(point, max(0, 1-n), 3).Draw(t, "points"),
			})
		}
		return chart
	})
	for seed := range 200 {
		chart := charts.Example(seed)
		svg, _, err := SVG(chart, Size{300, 260})
		if err != nil || len(texts(t, svg)) == 0 || bytes.Contains(svg, []byte("NaN")) {
			t.Fatalf("%+v: %v\n%s", chart, err, svg)
		}
	}
}

func TestFilesStandAlone(t *testing.T) {
	chart := chartOf(true, protocol.Point{X: 16, Y: 2.5, Low: 2, High: 3}, protocol.Point{X: 4096, Y: 17, Note: "=1+1"})
	chart.LogY, chart.Series[0].Name = true, "@left <"
	svg, err := File(chart, ".SVG")
	if want := "@left <: 2.5 (2–3) GB/s at 16 rows"; err != nil || !slices.Contains(texts(t, svg), want) {
		t.Errorf("no %q on hover: %v\n%s", want, err, svg)
	}
	encoded, _ := File(chart, ".png")
	if picture, err := png.DecodeConfig(bytes.NewReader(encoded)); err != nil || picture.Width != 1600 {
		t.Errorf("got %+v, %v", picture, err)
	}
	want := "series,rows,GB/s,low,high,note,origin\n'@left <,16,2.5,2,3,,Measured here\n'@left <,4096,17,,,'=1+1,Measured here\n"
	if got := string(CSV(chart)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 12.345: "12.3", 999: "999", 999.7: "1,000", -123456: "-123,456", 2347484: "2,347,484", 1e300: "1e+300",
	} {
		if got := Number(x); got != want {
			t.Errorf("Number(%v) = %q, want %q", x, got, want)
		}
	}
}

func TestHeatMap(t *testing.T) {
	heat, err := NewHeatMap(protocol.Grid{Columns: []int{0, 1}, Cells: [][]string{{"-1e308", "NaN"}, {"0", "1e308"}}})
	if err != nil || heat.Low != -1e308 || heat.High != 1e308 || heat.Gaps != 1 {
		t.Fatalf("%+v, %v", heat, err)
	}
	picture, err := png.Decode(bytes.NewReader(heat.PNG))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []color.NRGBA{{68, 1, 84, 255}, {}, {33, 145, 140, 255}, {253, 231, 37, 255}} {
		if got := picture.At(i%2, i/2); got != want {
			t.Errorf("pixel %d is %v, want %v", i, got, want)
		}
	}
	if _, err := NewHeatMap(protocol.Grid{Columns: []int{0}, Cells: [][]string{{"7"}}}); err != nil {
		t.Errorf("a constant grid: %v", err)
	}
	if _, err := NewHeatMap(protocol.Grid{Columns: []int{0}, Cells: [][]string{{"(1+2i)"}}}); err == nil {
		t.Error("complex numbers were drawn")
	}
}
