package par

import "stride/runtime/internal/core"

// Timer measures wall time, leaving out any wait for kernels to be compiled.
// It does not wait for kernels to end: call [Fence] first.
type Timer struct{ start float64 }

// NewTimer returns a running Timer.
func NewTimer() *Timer { return &Timer{core.Now()} }

// Reset starts the Timer again from zero.
func (t *Timer) Reset() { t.start = core.Now() }

// Seconds is the time since the Timer was made or reset.
func (t *Timer) Seconds() float64 { return core.Now() - t.start }

// Bandwidth is the rate at which so many bytes were moved in the Timer's time.
func (t *Timer) Bandwidth(bytes int) Rate {
	seconds := t.Seconds()
	if !core.Compiled() {
		return Rate{}
	}
	return Rate{float64(bytes) / max(seconds, 1e-9) / 1e9, true}
}

// Rate is a bandwidth. Interpreted kernels have none, and their Rate prints as that.
type Rate struct {
	gigabytesPerSecond float64
	measured           bool
}

// GBPerSecond returns the figure, in units of 10^9 bytes, and whether there is one.
func (r Rate) GBPerSecond() (float64, bool) { return r.gigabytesPerSecond, r.measured }

func (r Rate) String() string {
	if !r.measured {
		return "no GB/s figure (kernels were interpreted)"
	}
	return core.Figure(r.gigabytesPerSecond) + " GB/s"
}
