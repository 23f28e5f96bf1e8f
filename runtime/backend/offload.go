package backend

import (
	"go/token"
	"io"
	"slices"
	"time"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend/gpu"
	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/kernel"
)

// UseGPU sends every kernel to a device, and leaves the Host the host's loops. It must come before anything is prepared.
func (h *Host) UseGPU(device *gpu.Device) {
	h.gpu, h.translator.ForGPU, device.Program = device, true, program{h}
}

// Offload launches a kernel on the GPU. It panics with a *kernel.Refusal if the kernel is not portable.
func (h *Host) Offload(memory kernel.Memory, pattern core.Pattern, label string, work core.Work) {
	general := h.generalKernel(memory)
	r := general.choose()
	if r.onGPU == nil {
		r.onGPU = gpu.NewKernel(r.Routine, positionOf(general))
	}
	hot := general.busy >= specialiseAfter
	if !hot {
		general.busy += estimate(general)
	}
	h.gpu.Launch(r.onGPU, hot, r.arguments, pattern, label, work)
}

// estimate stands in for a kernel's time, which the host does not wait to see: its Views at a terabyte a second.
func estimate(r *routine) time.Duration {
	const launch, bytesEachNanosecond = 10 * time.Microsecond, 1000
	bytes := 0
	for view := range r.Routine.Views(r.arguments) {
		bytes += view.Size() * view.ElementSize
	}
	return launch + time.Duration(bytes/bytesEachNanosecond)
}

// positionOf is where the learner wrote a kernel.
func positionOf(r *routine) token.Pos {
	if i := slices.IndexFunc(r.Inlined, func(fn *ssa.Function) bool { return !intrinsic.InLibrary(fn) }); i >= 0 {
		return r.Inlined[i].Pos()
	}
	return token.NoPos
}

// program is a Host as its GPU sees it.
type program struct{ *Host }

func (p program) Interrupted() bool { return p.interrupted.Load() }

func (program) Interrupt(at token.Pos) {
	panic(&Fault{Value: Interrupted{}, Trace: []token.Pos{at}})
}

func (program) Raise(trace []token.Pos, fail func()) {
	defer func() { panic(&Fault{Value: recover(), Trace: slices.Clone(trace), Late: true}) }()
	fail()
}

func (p program) Print(text string, toStderr bool) {
	out := p.Stdout
	if toStderr {
		out = p.Stderr
	}
	_, _ = io.WriteString(out, text) // a kernel has no use for the error
}
