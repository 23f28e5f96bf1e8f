package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxExact is the largest size, since a plot and a parameter hold it as a float64.
const maxExact = 1 << 52

// parseSize reads a positive whole number, written as 4096, 1e6 or 2^20.
func parseSize(text string) (int64, bool) {
	mantissa, exponent, _ := strings.Cut(strings.TrimSpace(text), "^")
	base, _ := strconv.ParseFloat(mantissa, 64)
	power, err := strconv.Atoi(cmp.Or(exponent, "1"))
	size := math.Pow(base, float64(power))
	return int64(size), err == nil && base >= 1 && size >= 1 && size <= maxExact && size == math.Trunc(size)
}

// parseSizes reads a list of sizes and ranges. FROM..TO doubles, FROM..TO:4 multiplies by 4, and FROM..TO:+4 adds 4. TO is always included.
func parseSizes(list string, most int64) (values []string, err error) {
	for item := range strings.SplitSeq(list, ",") {
		span, stepText, _ := strings.Cut(item, ":")
		fromText, toText, isRange := strings.Cut(span, "..")
		if !isRange {
			toText = fromText
		}
		stepText, adds := strings.CutPrefix(cmp.Or(stepText, "2"), "+")
		from, fromOK := parseSize(fromText)
		to, toOK := parseSize(toText)
		step, stepOK := parseSize(stepText)
		if !fromOK || !toOK || !stepOK || from > to || to > most || step == 1 && !adds {
			return nil, fmt.Errorf("%q is not a whole number from 1 to %d, or a range such as 1..64, 2^4..2^20:4 or 10..50:+10", item, most)
		}
		for size := from; ; {
			if text := strconv.FormatInt(size, 10); !slices.Contains(values, text) {
				values = append(values, text)
			}
			if len(values) > maxPoints {
				return nil, fmt.Errorf("a sweep may have at most %d points", maxPoints)
			}
			if size == to {
				break
			}
			if adds {
				size = min(size+step, to)
			} else {
				size = int64(min(float64(size)*float64(step), float64(to)))
			}
		}
	}
	return values, nil
}
