package gpu

import (
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/kernel"
)

const (
	// maxUnsettled bounds the launches since all work last ended, so that their serial numbers fit.
	maxUnsettled = 1<<(64-kernel.SerialShift) - 1
	// maxScratch bounds the level-1 scratch of the blocks of a launch together.
	maxScratch = 256 << 20
	// maxGridLanes is HIP's limit along a grid's first dimension. CUDA's, on blocks, is no less.
	maxGridLanes = 1<<31 - 1
)

// blocksFor is how many of a grid's blocks to start, for Views of so many bytes.
func (d *Device) blocksFor(grid core.Grid, needs kernel.DeviceNeeds, bytes int) int {
	const mostBlocksEach, turnsEach, bytesEach = 32, 16, 64 << 10
	blocks := min(grid.Blocks, maxGridLanes/grid.Lanes)
	resident := d.shape.Multiprocessors * min(mostBlocksEach, max(1, d.shape.ThreadsEach/(grid.Threads*grid.Lanes)))
	if needs.WorkspaceBytes > 0 {
		// A block that leaves a value for others to join costs a step, so there are few unless each has much to do.
		blocks = max(1, min(blocks, 4*resident, max(resident/2, blocks/turnsEach, min(resident, bytes/bytesEach))))
	}
	if each := grid.ScratchBytes[1]; each > 0 {
		blocks = min(blocks, resident, max(1, maxScratch/each))
	}
	return blocks
}

// Launch starts a kernel. It waits for one that prints, so that the text comes where it would on the CPU,
// and for one that has been given a View which the GPU cannot reach. A hot one whose lanes work together is compiled for the shape of its blocks.
func (d *Device) Launch(k *Kernel, hot bool, arguments []uint64, pattern core.Pattern, label string, work core.Work) {
	if d.failed() || len(d.launched) == maxUnsettled {
		d.Drain()
	}
	routine, grid := k.routine, work.Grid
	k.unreachable = k.unreachable[:0]
	var options kernel.DeviceOptions
	bytes := 0
	for view := range routine.Views(arguments) {
		span := view.Span()
		options.Wide, bytes = options.Wide || span >= 1<<32, bytes+span*view.ElementSize
		if header := view.Header(); header.Memory != nil && header.Memory.Space() == core.Host && routine.MayUse(arguments, view) {
			k.unreachable = append(k.unreachable, *header)
		}
	}
	blocks := d.blocksFor(grid, routine.Needs, bytes)
	if blocks == 0 {
		core.AsLaunch(pattern, label, work, func() {})
		return
	}
	options.Guarded, options.Turns = len(k.unreachable) > 0, routine.Needs.Turns && (grid.Turns || blocks < grid.Blocks)
	shape := core.Axes{Blocks: [3]uint32{uint32(blocks), 1, 1}, Threads: [3]uint32{uint32(grid.Lanes), uint32(grid.Threads), 1}}
	if routine.Needs.Turns && !options.Turns && grid.Axes != (core.Axes{}) {
		shape = grid.Axes
	} else if hot && routine.Needs.Meets {
		options.Lanes, options.Threads = grid.Lanes, grid.Threads
	}
	function := d.functionOf(k, options)
	if options.Large = grid.Threads*grid.Lanes > function.maxLanes; options.Large {
		function = d.functionOf(k, options)
	}
	s := d.streamOf(work.Instance)
	d.provide(s, k, blocks, grid)

	core.AsLaunch(pattern, label, work, func() {
		p := d.nextParcel()
		d.fill(p, s, k, arguments)
		d.launched, d.last, s.busy = append(d.launched, k), s, true
		p.DeviceLaunch = kernel.DeviceLaunch{
			State: uintptr(d.state), Report: uintptr(unsafe.Pointer(d.report)), Printed: uintptr(d.printed),
			Workspace: uintptr(s.workspace.at), Scratch: uintptr(s.scratch.at), ScratchEach: uint64(grid.ScratchBytes[1]),
			Serial: uint64(len(d.launched)), Concurrency: uint64(d.shape.Multiprocessors * d.shape.ThreadsEach), Begin: work.Begin, End: work.End,
		}
		p.function, p.stream, p.shape, p.sharedBytes = function.handle, s.handle, shape, uint32(grid.ScratchBytes[0])
		d.send(p, pattern != core.For)
		if k.prints || options.Guarded {
			d.Drain()
		}
	})
}

// provide makes sure of the memory that a launch needs.
func (d *Device) provide(s *stream, k *Kernel, blocks int, grid core.Grid) {
	if each := k.routine.Needs.WorkspaceBytes; each > 0 && d.grow(&s.workspace, kernel.WorkspaceHeader+blocks*each) {
		d.zero(s.workspace.at, kernel.WorkspaceHeader)
	}
	d.grow(&s.scratch, blocks*grid.ScratchBytes[1])
	if k.routine.ArgumentsAside() {
		d.grow(&s.aside, 8*k.routine.Words)
	}
	if k.prints && d.printed == 0 {
		printed, err := d.obtain(core.Pinned, 8*kernel.PrintedWords)
		if err != nil {
			panic(d.outOfRoom("printing from a kernel", 8*kernel.PrintedWords, err))
		}
		d.printed = printed
	}
}

// fill copies the arguments into the parameters, or aside, with a mark on each View that the GPU cannot reach.
func (d *Device) fill(p *parcel, s *stream, k *Kernel, arguments []uint64) {
	words := p.words[:]
	if k.routine.ArgumentsAside() {
		words = make([]uint64, len(arguments))
	}
	copy(words, arguments)
	for view := range k.routine.Views(words) {
		// A failure names its View by pointer, so that must outlive the kernel.
		memory := view.Header().Memory
		if d.inUse[memory] = true; memory != nil && memory.Space() == core.Host && len(k.unreachable) > 0 {
			*(*uint64)(view.View) |= kernel.Unreachable
		}
	}
	if k.routine.ArgumentsAside() {
		p.words[0] = uint64(d.setAside(s, unsafe.Pointer(&words[0]), 8*k.routine.Words))
	}
}
