package plot

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// fitLinear widens an axis to round numbers, about the given count of steps apart, and no closer than least.
func fitLinear(axis *plot.Axis, steps int, least float64) {
	if scale := max(math.Abs(axis.Min), math.Abs(axis.Max), 1e-6); axis.Max-axis.Min < scale*1e-4 {
		axis.Max = axis.Min + scale
	}
	step := roundStep(max(least, (axis.Max-axis.Min)/float64(steps)))
	first, last := math.Floor(axis.Min/step), math.Ceil(axis.Max/step)
	var ticks plot.ConstantTicks
	for n := first; n <= last; n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: strconv.FormatFloat(n*step, 'g', 7, 64)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = first*step, last*step, ticks
}

// roundStep is the least of 1, 2 and 5 times a power of ten that reaches step.
func roundStep(step float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*decade >= step {
			return factor * decade
		}
	}
	return 10 * decade
}

// fitPowersOfTwo makes an axis logarithmic, with at most the given count of labels.
// Sweeps double their sizes, so ticks at powers of two fall under the points.
func fitPowersOfTwo(axis *plot.Axis, labels int) {
	first := int(math.Floor(math.Log2(axis.Min)))
	last := max(int(math.Ceil(math.Log2(axis.Max))), first+1)
	every := (last-first)/labels + 1
	var ticks plot.ConstantTicks
	for exponent := first; exponent <= last; exponent++ {
		tick := plot.Tick{Value: math.Ldexp(1, exponent)}
		if (exponent-first)%every == 0 {
			tick.Label = Number(tick.Value)
		}
		ticks = append(ticks, tick)
	}
	axis.Min, axis.Max = math.Ldexp(1, first), math.Ldexp(1, last)
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, ticks
}

// fitDecades makes an axis logarithmic, from and to 1, 2 or 5 times a power of ten.
func fitDecades(axis *plot.Axis) {
	axis.Min, axis.Max = 1/roundStep(1/axis.Min), roundStep(max(axis.Max, 2*axis.Min))
	factors, decades := []float64{1, 2, 5}, math.Log10(axis.Max/axis.Min)
	if decades > 2.5 {
		factors = factors[:1]
	}
	var ticks plot.ConstantTicks
	for exponent := math.Floor(math.Log10(axis.Min)); exponent <= math.Log10(axis.Max)+0.01; exponent += math.Ceil(decades / 8) {
		for _, factor := range factors {
			if value := factor * math.Pow(10, exponent); value > 0.99*axis.Min && value < 1.01*axis.Max {
				ticks = append(ticks, plot.Tick{Value: min(max(value, axis.Min), axis.Max), Label: Number(value)})
			}
		}
	}
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, ticks
}

// Number writes a figure for reading: from 1,000 up, whole and in groups; below that, to three digits.
func Number(x float64) string {
	if size := math.Abs(x); !(size >= 999.5 && size <= maxMagnitude) {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	digits := strconv.FormatFloat(x, 'f', 0, 64)
	for end := len(digits) - 3; end > strings.Count(digits, "-"); end -= 3 {
		digits = digits[:end] + "," + digits[end:]
	}
	return digits
}
