package core

import "time"

var (
	epoch time.Time
	// compiling and observing are the times for which the clock has stood still.
	compiling, observing time.Duration
	// stoppedAt is when it was stopped, if it is standing still now.
	stoppedAt time.Time
	started   float64
)

// Now reads, in seconds, a monotonic clock that stands still during OffTheClock and Observing.
func Now() float64 {
	now := stoppedAt
	if now.IsZero() {
		now = time.Now()
	}
	if epoch.IsZero() {
		epoch = now
	}
	return (now.Sub(epoch) - compiling - observing).Seconds()
}

// MarkStart says that a job's program is about to run.
func MarkStart() { started = Now() }

// SinceStart is the time by which tools go.
func SinceStart() float64 { return Now() - started }

// OffTheClock does work that is no part of the program, such as waiting for the
// C compiler, so that no Timer counts it.
func OffTheClock(work func()) { pause(&compiling, work) }

// Observing is OffTheClock for a tool's work, which Paused leaves out.
func Observing(work func()) { pause(&observing, work) }

func pause(total *time.Duration, work func()) {
	if stoppedAt.IsZero() {
		stoppedAt = time.Now()
		defer func() { *total, stoppedAt = *total+time.Since(stoppedAt), time.Time{} }()
	}
	work()
}

// Paused is the total time spent in OffTheClock.
func Paused() time.Duration { return compiling }
