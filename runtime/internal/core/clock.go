package core

import (
	"math"
	"strconv"
	"time"
)

var (
	epoch  time.Time
	paused time.Duration
)

// Now reads, in seconds, a monotonic clock that stands still during OffTheClock.
func Now() float64 {
	if epoch.IsZero() {
		epoch = time.Now()
	}
	return (time.Since(epoch) - paused).Seconds()
}

// OffTheClock does work that is no part of the program, such as waiting for the
// C compiler, so that no Timer counts it.
func OffTheClock(work func()) {
	start := time.Now()
	defer func() { paused += time.Since(start) }()
	work()
}

// Paused is the total time spent in OffTheClock.
func Paused() time.Duration { return paused }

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
