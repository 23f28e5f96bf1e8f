package plot

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strconv"

	"stride/runtime/protocol"
)

// HeatMap is a Grid with a pixel for each element.
type HeatMap struct {
	PNG []byte
	// Low and High are the values at the dark and the bright end of the scale.
	Low, High float64
	// Gaps counts the NaNs and infinities, whose pixels are clear.
	Gaps int
}

// NewHeatMap draws a rectangular grid of real numbers.
func NewHeatMap(grid protocol.Grid) (HeatMap, error) {
	heat := HeatMap{Low: math.Inf(1), High: math.Inf(-1)}
	values := map[image.Point]float64{}
	for y, row := range grid.Cells {
		if len(row) != len(grid.Columns) {
			return HeatMap{}, errors.New("the grid is not a rectangle")
		}
		for x, cell := range row {
			value, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				return HeatMap{}, errors.New("the elements are not real numbers")
			}
			if math.IsNaN(value) || math.IsInf(value, 0) {
				heat.Gaps++
				continue
			}
			values[image.Pt(x, y)] = value
			heat.Low, heat.High = min(heat.Low, value), max(heat.High, value)
		}
	}
	if len(values) == 0 {
		return HeatMap{}, errors.New("no element is finite")
	}

	picture := image.NewNRGBA(image.Rect(0, 0, len(grid.Columns), len(grid.Cells)))
	// Halving keeps the span of extreme values finite.
	span := max(heat.High/2-heat.Low/2, math.SmallestNonzeroFloat64)
	for at, value := range values {
		picture.SetNRGBA(at.X, at.Y, shade((value/2-heat.Low/2)/span))
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return HeatMap{}, fmt.Errorf("writing PNG: %w", err)
	}
	heat.PNG = encoded.Bytes()
	return heat, nil
}

// shade maps 0 to 1 onto a scale that brightens steadily, so that it reads without colour vision.
// The page's style sheet draws its key from the same stops.
func shade(fraction float64) color.NRGBA {
	stops := [][3]float64{{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}
	position := fraction * float64(len(stops)-1)
	below := min(int(position), len(stops)-2)
	mix := func(channel int) uint8 {
		from, to := stops[below][channel], stops[below+1][channel]
		return uint8(math.Round(from + (to-from)*(position-float64(below))))
	}
	return color.NRGBA{R: mix(0), G: mix(1), B: mix(2), A: 255}
}
