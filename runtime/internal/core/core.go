// Package core is the untyped runtime under par: memory, threads, the clock and
// the hooks through which tools watch them.
//
// It is compiled into the program under go run and into the runner under
// Stride, so both give one meaning to a View and a launch. Like Kokkos it is
// one runtime for the whole process, driven from one goroutine.
package core

import (
	"cmp"
	"fmt"
	"os"

	"stride/runtime/protocol"
)

// Config is what a runner sets before each job. A program under go run has the zero Config.
type Config struct {
	Space protocol.Space // from STRIDE_SPACE if empty

	// Workers is the concurrency of the threads space, if that is not to be the number of cores.
	Workers int

	// GPU runs the kernels, if it is set.
	GPU GPU
	// Simulator is set if that GPU is the simulated one.
	Simulator Simulator

	// MemoryLimit bounds the bytes of the Views that are alive, unless it is 0.
	// If DeviceMemoryLimit is not 0, it bounds those in device and managed memory instead.
	MemoryLimit, DeviceMemoryLimit int64

	Measuring

	// Interpreted says that kernels do not run at the speed of the hardware.
	Interpreted func() bool

	// Hooks hear of each allocation, copy, launch and fence, in order.
	Hooks []func(protocol.Event)
	// Report carries displays and records. Without it their text is printed.
	Report func(protocol.Report)
	// Cases and Seed are those of an exam.
	Cases []protocol.Case
	Seed  uint64

	// Params come from the command line if nil.
	Params protocol.Params
}

var config Config

// Configure replaces the configuration. Views that are alive stay alive.
func Configure(c Config) {
	config = c
	workerCount, paramsRead = 0, nil
}

var workerCount int

// Concurrency is the number of iterations that run at one time.
func Concurrency() int {
	if config.GPU != nil {
		shape := config.GPU.Shape()
		return shape.Multiprocessors * shape.ThreadsEach
	}
	return hostWorkers()
}

// hostWorkers is the number of threads among which work on the CPU is divided.
func hostWorkers() int {
	if workerCount == 0 {
		workerCount = cmp.Or(config.Workers, defaultWorkers())
		if Space() == string(protocol.Serial) {
			workerCount = 1
		}
	}
	return workerCount
}

// Space names the execution space.
func Space() string {
	space := cmp.Or(config.Space, protocol.Space(os.Getenv("STRIDE_SPACE")), protocol.Threads)
	if config.Space == "" && space != protocol.Threads && space != protocol.Serial {
		Fail("STRIDE_SPACE is %q, but go run has only the spaces threads and serial", space)
	}
	return string(space)
}

// Compiled reports whether kernels run as machine code.
func Compiled() bool { return config.Interpreted == nil || !config.Interpreted() }

// Report hands a display or a record to the runner, or prints text if there is none.
func Report(report protocol.Report, text string) {
	if config.Report == nil {
		fmt.Println(text)
		return
	}
	config.Report(report)
}

func emit(event protocol.Event) {
	if config.Simulator != nil {
		event = annotated(event)
	}
	for _, hook := range config.Hooks {
		hook(event)
	}
}
