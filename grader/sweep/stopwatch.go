package sweep

import "time"

// A stopwatch times a sweep, less what it spends in queues, so that a busy server costs it no repeats.
type stopwatch struct {
	banked time.Duration
	since  time.Time // zero while it is stopped
	limit  time.Duration
	alarm  *time.Timer
}

// startStopwatch calls ring when the limit is reached, unless that is 0.
func startStopwatch(limit time.Duration, ring func()) *stopwatch {
	w := &stopwatch{limit: limit, alarm: time.AfterFunc(time.Hour, ring)}
	w.alarm.Stop()
	w.run(true)
	return w
}

func (w *stopwatch) elapsed() time.Duration {
	if w.since.IsZero() {
		return w.banked
	}
	return w.banked + time.Since(w.since)
}

func (w *stopwatch) run(running bool) {
	w.banked, w.since = w.elapsed(), time.Time{}
	if w.alarm.Stop(); running {
		if w.since = time.Now(); w.limit > 0 {
			w.alarm.Reset(w.limit - w.banked)
		}
	}
}
