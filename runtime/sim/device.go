// Package sim is a simulated GPU. It runs interpreted kernels under a GPU's rules, finds
// the mistakes that a CPU hides, and counts what makes a kernel slow.
//
// A strand is one hardware thread: an iteration of a range, or one lane of one thread of a
// team. Strands run one at a time, in a fixed order, so every run is alike. A launch runs at
// once, but stays pending until something waits for it.
//
// A clock ticks whenever another strand takes over. Each element of a View remembers when,
// and from where, it was read and written. Strands run depth first (team by team, between
// barriers thread by thread, and between a thread's synchronisations lane by lane), so the
// times that are not ordered before the present are three intervals, and a race is an
// earlier access whose time lies in one of them. See order.go.
//
// To test what a reduction or a scan does with its running value, its body is also
// rehearsed: run with another value, after which its writes are undone.
//
// The interpreter tells a Device of every access and pattern, and where the program is.
// A Device is driven from one goroutine.
package sim

import (
	"cmp"
	"fmt"
	"go/token"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// Engine is what a Device needs from the interpreter.
type Engine interface {
	// Coroutine makes a coroutine for run, whose pause returns false once stop has been called.
	Coroutine(run func(pause func() bool)) (resume func() bool, stop func())
	// Attempt does work with the program's output muted, and reports false if the program panicked.
	Attempt(work func()) bool
}

// Options are a Device's surroundings during one job.
type Options struct {
	protocol.SimulatorOptions
	// MemoryLimit lowers the size of the device's memory, unless it is 0.
	MemoryLimit int64
	// Events adds access counts and findings to the stream of events.
	Events bool
}

// Device is a simulated GPU. What it knows of Views lasts from job to job.
type Device struct {
	// At is where the program is. The interpreter sets it before each call.
	At Place

	engine  Engine
	locate  func(token.Pos) (protocol.Position, bool)
	sites   []*Site
	now     time
	memory  deviceMemory
	scratch [2][]uint64
	// index is that of a nested iteration, until its body has copied it.
	index int
	job
}

// job is what a Device forgets between jobs.
type job struct {
	Options
	report protocol.Simulation
	findings
	queues
	containers
	budget

	launch    *launch
	rehearsal *rehearsal
	workers   []*worker
	idle      []*worker
	warp      warp
	kernels   map[kernelKey]int
	suspects  []*view
	// The last page was evicted at this site, with so many bytes free of DeviceSpace.
	evictedAt   *Site
	evictedWith int64
	patterns    int
	// hostTallies are the accesses of host code that no event has told of, and ended the launch that the next one will.
	hostTallies []*tally
	ended       *launch
}

// New returns a Device. Locate gives the position of code that is the learner's own.
func New(engine Engine, locate func(token.Pos) (protocol.Position, bool)) *Device {
	root := &Site{}
	return &Device{engine: engine, locate: locate, sites: []*Site{root}, At: Place{Site: root}, now: firstTime}
}

// Begin readies the Device for a job.
func (d *Device) Begin(options Options) error {
	options.WarpLanes = cmp.Or(options.WarpLanes, 32)
	size := min(cmp.Or(options.MemoryLimit, protocol.SimulatedMemoryBytes), protocol.SimulatedMemoryBytes)
	switch {
	case options.WarpLanes != 32 && options.WarpLanes != maxLanes:
		return fmt.Errorf("a simulated warp has 32 or 64 lanes, and not %d", options.WarpLanes)
	case options.BalloonBytes < 0 || options.BalloonBytes >= size:
		return fmt.Errorf("a balloon of %s does not fit in the simulated GPU, which has %s", core.Bytes(options.BalloonBytes), core.Bytes(size))
	}
	d.memory.size = size - options.BalloonBytes
	d.job = job{Options: options, kernels: map[kernelKey]int{}}
	d.report.WarpLanes = options.WarpLanes
	return nil
}

// Top is the place of code that nothing called.
func (d *Device) Top() Place { return Place{Site: d.sites[0]} }

// End ends a job, and with it all that is pending. Finished says that the program ran to its end.
func (d *Device) End(finished bool) *protocol.Simulation {
	d.launch, d.rehearsal = nil, nil
	d.confirmSuspects()
	if finished {
		d.checkInserts()
	} else {
		d.gap("The run ended early, so the rest of the program was not checked.")
	}
	d.FlushHostCode()
	d.dismissWorkers()
	d.adviseOnPaging()
	report := d.report
	report.Findings, report.Advice = d.mistakes.list(), d.advice.list()
	d.job = job{}
	return &report
}

// Shape is that of a small GPU, which can hold the largest team.
func (d *Device) Shape() core.Shape {
	return core.Shape{Multiprocessors: 2, ThreadsEach: core.GPUTeamSizeMax, WarpLanes: d.WarpLanes}
}

// Drain has nothing to wait for, since a launch has run by the time that it returns.
func (d *Device) Drain() {}

// Peek copies bytes out of the device's memory.
func (d *Device) Peek(to, from unsafe.Pointer, size int) {
	copy(bytesAt(to, size), bytesAt(from, size))
}

func bytesAt(address unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(address), size) }

func addressOf(value []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(value)) }
