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

// Throughput is the rate at which so many floating-point operations were done in the Timer's time.
func (t *Timer) Throughput(operations int) FlopRate { return FlopRate{t.Bandwidth(operations)} }

// FlopRate is a speed of arithmetic. Interpreted kernels have none, and their FlopRate prints as that.
type FlopRate struct{ billions Rate }

// GFlopPerSecond returns the figure, in units of 10^9 operations, and whether there is one.
func (r FlopRate) GFlopPerSecond() (float64, bool) { return r.billions.GBPerSecond() }

func (r FlopRate) String() string { return r.billions.in("GFLOP/s") }

// Rate is a bandwidth. Interpreted kernels have none, and their Rate prints as that.
type Rate struct {
	gigabytesPerSecond float64
	measured           bool
}

// GBPerSecond returns the figure, in units of 10^9 bytes, and whether there is one.
func (r Rate) GBPerSecond() (float64, bool) { return r.gigabytesPerSecond, r.measured }

func (r Rate) String() string { return r.in("GB/s") }

func (r Rate) in(unit string) string {
	if !r.measured {
		return "no " + unit + " figure (kernels were interpreted)"
	}
	return core.Figure(r.gigabytesPerSecond) + " " + unit
}
