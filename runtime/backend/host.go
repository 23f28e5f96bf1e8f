// Package backend compiles, loads and runs the routines of package kernel.
//
// Host does so for the CPU. It has C text compiled by whoever supervises the
// runner, loads the result with purego, and remembers each routine under the
// assumptions that it was translated with.
package backend

import (
	"io"
	"sync/atomic"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend/gpu"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// Compiler begins to compile a C file, and returns at once.
type Compiler func(source string) <-chan protocol.Library

// Options are a Host's surroundings during one job.
type Options struct {
	// Interpret has kernels checked, but nothing compiled.
	Interpret bool
	// Stdout and Stderr must be safe for concurrent use.
	Stdout, Stderr io.Writer
}

// Host runs compiled code on the CPU. Only Interrupt and Resume are safe for concurrent use.
type Host struct {
	Options

	compile    Compiler
	gpu        *gpu.Device // nil if kernels run here
	translator *kernel.Translator
	kernels    variants
	regions    map[*ssa.BasicBlock]*Region
	// timed says that the program launches kernels or reads a clock, so that its speed is part of its result.
	timed bool

	compiling []*unit
	// asked says that something has been sent to be compiled, which shows whether there is a compiler.
	asked       bool
	noCompiler  bool
	interpreted bool

	cores       int
	frames      []*kernel.Frame
	running     *routine
	interrupted atomic.Bool
	wake        chan struct{}
}

// NewHost returns a Host for so many cores, which has loaded nothing yet.
func NewHost(compile Compiler, cores int) *Host {
	h := &Host{compile: compile, translator: kernel.NewTranslator(), regions: map[*ssa.BasicBlock]*Region{}, wake: make(chan struct{}, 1)}
	// A job may ask for more threads than there are cores. Frames that are never touched take no memory.
	frames := make([]kernel.Frame, max(cores, protocol.MaxThreads))
	h.cores, h.frames = cores, make([]*kernel.Frame, len(frames))
	for i := range h.frames {
		h.frames[i] = &frames[i]
	}
	return h
}

// Prepare checks the kernels that can be found without running anything, and starts to compile
// them. If the program is timed, so that interpreting would falsify it, its loops are compiled too.
func (h *Host) Prepare(packages []*ssa.Package, entries []*ssa.Function) []*kernel.Refusal {
	h.interpreted = false
	plan := h.translator.Plan(packages, entries)
	var refusals []*kernel.Refusal
	var kernels, loops []*routine
	for _, variant := range plan.Kernels {
		if variant.Refusal != nil {
			refusals = append(refusals, variant.Refusal)
		} else if r, isNew := h.kernels.add(variant); isNew {
			kernels = append(kernels, r)
		}
	}
	if len(refusals) > 0 {
		return refusals
	}
	if h.gpu != nil {
		for _, r := range kernels {
			r.onGPU = gpu.NewKernel(r.Routine, positionOf(r))
			h.gpu.Prepare(r.onGPU)
		}
		kernels = nil
	}
	if h.timed = plan.Timed; h.timed && h.compiles() {
		for header, variant := range plan.Loops {
			loop := h.Region(header)
			if r, isNew := loop.variants.add(variant); isNew {
				loops, loop.planned = append(loops, r), true
			}
		}
	}
	h.submit(append(loops, kernels...))
	return nil
}

// Link makes calls of from call to. What was compiled with from inside is forgotten.
func (h *Host) Link(from, to *ssa.Function) {
	h.translator.Link(from, to)
	h.kernels.forget(from)
	for _, region := range h.regions {
		if region.variants.forget(from) {
			region.translated, region.obstacle = 0, nil
		}
		region.refusals, region.resting = 0, 0
	}
}

func (h *Host) compiles() bool { return !h.Interpret && !h.noCompiler }

// Interprets reports whether kernels are interpreted. It may wait to learn if there is a compiler.
func (h *Host) Interprets() bool {
	if !h.asked && h.compiles() {
		h.send(nil)
	}
	h.awaitAll()
	return !h.compiles()
}

// MissedCompiler reports whether, since Prepare, code was interpreted for want of a C compiler.
func (h *Host) MissedCompiler() bool { return h.interpreted && h.noCompiler }

// Interrupt makes compiled code, and any wait for it, panic with Interrupted until Resume.
func (h *Host) Interrupt() {
	h.interrupted.Store(true)
	stop(h.frames, 1)
	select {
	case h.wake <- struct{}{}:
	default:
	}
}

// Resume undoes Interrupt.
func (h *Host) Resume() { h.interrupted.Store(false) }

func stop(frames []*kernel.Frame, word uint64) {
	for _, frame := range frames {
		atomic.StoreUint64(&frame.Stop, word)
	}
}
