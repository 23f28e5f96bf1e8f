package core

import "time"

var (
	epoch time.Time
	// compiling and observing are the times for which the clock has stood still.
	compiling, observing time.Duration
)

// Now reads, in seconds, a monotonic clock that stands still during OffTheClock and Observing.
func Now() float64 {
	if epoch.IsZero() {
		epoch = time.Now()
	}
	return (time.Since(epoch) - compiling - observing).Seconds()
}

// OffTheClock does work that is no part of the program, such as waiting for the
// C compiler, so that no Timer counts it.
func OffTheClock(work func()) { pause(&compiling, work) }

// Observing is OffTheClock for a tool's work, which Paused leaves out.
func Observing(work func()) { pause(&observing, work) }

func pause(total *time.Duration, work func()) {
	start := time.Now()
	defer func() { *total += time.Since(start) }()
	work()
}

// Paused is the total time spent in OffTheClock.
func Paused() time.Duration { return compiling }

// Observed is the total time spent in Observing.
func Observed() time.Duration { return observing }
