package sandbox

import (
	"fmt"
	"time"

	"stride/runtime/protocol"
)

// Limits bound each job of a runner. Every one must be positive.
type Limits struct {
	// Time is wall time, less the time spent on the C compiler or waiting for a turn.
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
	// killTime is how long a killed runner may take to die. One that is stuck in a driver never does.
	killTime = 15 * time.Second
	// runnerOverhead is the resident memory allowed for the engine itself.
	runnerOverhead = 96 << 20
	// driverOverhead is allowed on top of that for a GPU's driver and compiler.
	driverOverhead = 1 << 30
	// maxFileBytes bounds a memory file of the runner, and any file of the compiler.
	maxFileBytes = 16 << 20

	// compileTime bounds one compilation, and the time that compiling adds to one job.
	compileTime        = 30 * time.Second
	compileMemory      = 2 << 30
	maxPendingCompiles = 64
	maxUnreadCommands  = 2 * maxPendingCompiles
	cacheBytes         = 256 << 20

	// A job is brief until it has run for briefTurn, and then runs for longTurn at a time while others wait.
	// One that is timed has the machine alone for up to timedTurn.
	briefTurn = 300 * time.Millisecond
	longTurn  = time.Second
	timedTurn = 3 * time.Second
	// headroom is the least memory that a job is promised beyond what it uses.
	headroom = 128 << 20
	// freshRunner is about what a runner holds before its first job.
	freshRunner = 8 << 20
	// A runner is not put away within lingerTime of a job, or within firstJobTime of its start.
	lingerTime   = 500 * time.Millisecond
	firstJobTime = 10 * time.Second
	// assumedMemory is that of a machine which does not say.
	assumedMemory = 8 << 30

	// retestTime is how long a card rests after a self-test that could not run.
	retestTime = time.Minute
	// spareContainers are kept for each memory limit, up to maxSpares for a family of spaces or a card.
	spareContainers = 2
	maxSpares       = 4

	// keeperOverhead is a container's memory for its keeper.
	keeperOverhead = 64 << 20
	// containerTasks bounds a container's processes and threads, with tasksPerCore more for each of its cores.
	containerTasks = 256
	tasksPerCore   = 4
	// scratchBytes bounds a container's /tmp, which the GPU compilers need.
	scratchBytes = 256 << 20
	// engineTime bounds each exchange with the Docker engine.
	engineTime = time.Minute
)

func (l Limits) validate() error {
	if l.Time <= 0 || l.Memory <= 0 || l.Output <= 0 {
		return fmt.Errorf("limits must be positive, not %+v", l)
	}
	return nil
}

// An allowance is the memory that a runner may hold: its program's, and the engine's own.
type allowance struct{ program, overhead int64 }

func (l Limits) allowanceIn(space protocol.Space) allowance {
	if space.NeedsGPU() {
		return allowance{l.Memory, runnerOverhead + driverOverhead}
	}
	return allowance{l.Memory, runnerOverhead}
}

func (a allowance) excess(used int64) int64 { return used - a.overhead - a.program }

// leeway is the excess within which a runner is left to stop by itself.
func (a allowance) leeway() int64 { return a.program/4 + runnerOverhead }

// most is what a runner may hold before it is killed.
func (a allowance) most() int64 { return a.program + a.overhead + a.leeway() }

// hardLimit is where a container's runner is killed by the kernel, if the supervisor has been too slow.
func (a allowance) hardLimit() int64 { return a.most() + keeperOverhead }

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
	case protocol.Unavailable:
		stop.Message = "this machine has too little memory for the program, though it is within its limit of " + formatBytes(l.Memory)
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
