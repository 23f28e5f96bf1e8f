package sandbox

import (
	"fmt"
	"time"

	"stride/runtime/protocol"
)

// Limits bound each job of a runner. Every one must be positive.
type Limits struct {
	// Time is wall time, less the time spent on the C compiler.
	Time time.Duration
	// Memory is in bytes, and covers what earlier cells still hold.
	Memory int64
	// Output is in bytes, and covers displays, events and records too.
	Output int64
}

// DefaultLimits are the limits of a program run from the command line.
func DefaultLimits() Limits {
	return Limits{Time: 30 * time.Second, Memory: 4 << 30, Output: 4 << 20}
}

// defaultDeviceMemory leaves room on a card for other learners' notebooks.
const defaultDeviceMemory = 4 << 30

// The limits that callers do not choose.
const (
	// stopGrace is how long a runner has to answer a Stop before it is killed.
	stopGrace = 2 * time.Second
	// runnerOverhead is the resident memory allowed for the engine itself.
	runnerOverhead = 96 << 20
	// maxFileBytes bounds a memory file of the runner, and any file of the compiler.
	maxFileBytes = 16 << 20

	// compileTime bounds one compilation, and the time that compiling adds to one job.
	compileTime        = 30 * time.Second
	compileMemory      = 2 << 30
	maxPendingCompiles = 64
	cacheBytes         = 256 << 20
)

func (l Limits) validate() error {
	if l.Time <= 0 || l.Memory <= 0 || l.Output <= 0 {
		return fmt.Errorf("limits must be positive, not %+v", l)
	}
	return nil
}

// residentExcess is the part of a runner's memory that is past its allowance.
func (l Limits) residentExcess(used int64) int64 { return used - runnerOverhead - l.Memory }

// farPastMemory says that a runner cannot be left to stop by itself.
func (l Limits) farPastMemory(used int64) bool {
	return l.residentExcess(used) > l.Memory/4+runnerOverhead
}

// stop words the verdict of a limit.
func (l Limits) stop(verdict protocol.Verdict) protocol.Stop {
	stop := protocol.Stop{Verdict: verdict}
	switch verdict {
	case protocol.TimeLimit:
		stop.Message = fmt.Sprintf("time limit exceeded: still running after %v", l.Time)
	case protocol.MemoryLimit:
		stop.Message = "memory limit exceeded: the program needs more than " + formatBytes(l.Memory)
	case protocol.OutputLimit:
		stop.Message = "output limit exceeded: the program produced more than " + formatBytes(l.Output)
	case protocol.StackLimit:
		stop.Message = "stack overflow: calls are nested too deeply; is a recursion endless?"
	default:
		stop.Message = "interrupted"
	}
	return stop
}

func formatBytes(bytes int64) string {
	size, units := float64(bytes), []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.4g %s", size, units[0])
}
