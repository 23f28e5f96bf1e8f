package core

import "time"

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
