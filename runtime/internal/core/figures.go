package core

import (
	"fmt"
	"math"
	"strconv"
)

// Number writes a value as fmt.Print does.
func Number(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

// Figure writes a measurement with three significant digits, and never an exponent.
func Figure(value float64) string {
	decimals := 0
	if value > 0 && value < 100 {
		decimals = 2 - int(math.Floor(math.Log10(value)))
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Bytes writes a size for people to read.
func Bytes(size int64) string {
	value, unit := float64(size), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"} {
		if value < 1024 {
			break
		}
		value, unit = value/1024, larger
	}
	return fmt.Sprintf("%.4g %s", value, unit)
}
