package backend

import (
	"bytes"
	"go/token"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"

	"stride/runtime/backend/gpu"
	"stride/runtime/internal/core"
	"stride/runtime/kernel"
)

// Interrupted is the panic, or the value of the Fault, with which an Interrupt takes effect.
type Interrupted struct{}

// Fault is a panic of compiled code.
type Fault struct {
	Value any
	// Trace is where it happened, and then the inlined calls that led there.
	Trace []token.Pos
	// Late says that it happened on a GPU, and the program has gone on since the launch.
	Late bool
}

// A routine is a variant, with its machine code once that is loaded.
type routine struct {
	*kernel.Variant
	unit      *unit
	entry     uintptr
	arguments []uint64
	share     core.Share
	onGPU     *gpu.Kernel

	// busy is how long a kernel has run, until it is worth compiling again for the Views that it is given.
	busy        time.Duration
	observed    kernel.Facts
	specialised map[string]*routine
	// settled is what was chosen for a hot kernel, for as long as its arguments stay the same.
	settled *routine
	// exits counts the obstacles that a region has met, and turns the loop's turns up to those.
	exits, turns int
	futile       bool
}

const (
	specialiseAfter = 10 * time.Millisecond
	maxSpecialised  = 8
)

// Kernel returns the compiled share for a launch, or nil if it is to be interpreted.
// It panics with a *kernel.Refusal if the kernel is not portable.
func (h *Host) Kernel(memory kernel.Memory) core.Share {
	general := h.generalKernel(memory)
	r := general.settled
	if r == nil {
		if r = general.choose(); general.busy >= specialiseAfter {
			general.settled = r
		}
	}
	if !h.ready(r) {
		return nil
	}
	h.awaitAll()
	if r.share == nil {
		r.share = h.shareOf(r)
	}
	if general.busy >= specialiseAfter {
		return r.share
	}
	return func(worker, begin, end int) {
		if worker == 0 {
			defer func(start time.Time) { general.busy += time.Since(start) }(time.Now())
		}
		r.share(worker, begin, end)
	}
}

// generalKernel finds the routine for a launch, with its arguments filled in.
func (h *Host) generalKernel(memory kernel.Memory) *routine {
	general := h.kernels.find(memory)
	if general == nil {
		general, _ = h.kernels.add(h.translator.Kernel(memory))
	}
	if general.Refusal != nil {
		panic(general.Refusal)
	}
	h.begin(general, memory)
	return general
}

// shareOf is made once, and reads nothing that a launch writes, so the other cores keep it in their caches.
func (h *Host) shareOf(r *routine) core.Share {
	code, frames := r.code(), h.frames
	return func(worker, begin, end int) {
		if site := code.call(frames[worker], worker, begin, end); site != nil {
			// Earlier iterations go on, so that the failure reported is the first, as on one thread.
			stop(frames[worker+1:], 1)
			raise(site, frames[worker], slices.Clone(site.Trace))
		}
	}
}

// choose picks the routine that suits the Views among the arguments.
func (r *routine) choose() *routine {
	r.observed = r.Routine.Observe(r.arguments, r.observed[:0])
	if special := r.specialised[string(r.observed)]; special != nil {
		return special
	}
	serves, facts := r.Routine.Serves(r.observed), r.observed
	switch full := len(r.specialised) >= maxSpecialised; {
	case serves && (full || r.busy < specialiseAfter || !r.Routine.GainsFrom(facts)):
		return r
	case full:
		facts = make(kernel.Facts, len(facts))
	}
	if r.specialised[string(facts)] == nil {
		if r.specialised == nil {
			r.specialised = map[string]*routine{}
		}
		r.specialised[string(facts)] = &routine{Variant: &kernel.Variant{Routine: r.Routine.Assuming(facts)}, arguments: r.arguments}
	}
	return r.specialised[string(facts)]
}

// begin fills in the arguments and readies the frames.
func (h *Host) begin(r *routine, memory kernel.Memory) {
	if r.arguments == nil {
		r.arguments = make([]uint64, r.Routine.Words+1)
		if slices.ContainsFunc(r.Routine.Sites, func(site kernel.Site) bool { return site.Print != nil }) {
			h.connectPrint()
		}
	}
	for _, input := range r.Routine.Inputs {
		address, word := input.Place.Address(memory), &r.arguments[input.Word]
		to, from := unsafe.Slice((*byte)(unsafe.Pointer(word)), input.Size), unsafe.Slice((*byte)(address), input.Size)
		if !input.Copied {
			*word = uint64(uintptr(address))
		} else if !bytes.Equal(to, from) { // writing the same again would take it from the other cores' caches
			copy(to, from)
			r.settled = nil
		}
	}
	h.running = r
	if atomic.LoadUint64(&h.frames[len(h.frames)-1].Stop) != 0 {
		stop(h.frames, 0)
	}
	if h.interrupted.Load() {
		panic(Interrupted{})
	}
}

// code is what a call of a loaded routine needs.
type code struct {
	entry     uintptr
	arguments *uint64
	sites     []kernel.Site
}

func (r *routine) code() code { return code{r.entry, &r.arguments[0], r.Routine.Sites} }

// call returns the site at which the routine stopped, or nil.
func (c code) call(frame *kernel.Frame, worker, begin, end int) *kernel.Site {
	frame.Parameters = [...]uintptr{uintptr(unsafe.Pointer(c.arguments)), uintptr(unsafe.Pointer(frame)), uintptr(worker), uintptr(begin), uintptr(end)}
	site, _, _ := purego.SyscallN(c.entry, frame.Parameters[:]...)
	if site == 0 {
		return nil
	}
	return &c.sites[site-1]
}

func raise(site *kernel.Site, frame *kernel.Frame, trace []token.Pos) {
	defer func() { panic(&Fault{Value: recover(), Trace: trace}) }()
	if site.Raise != nil {
		site.Raise(frame.Operands[:])
	}
	panic(Interrupted{})
}

func (h *Host) connectPrint() {
	if h.frames[0].Print != 0 {
		return
	}
	callback := purego.NewCallback(func(frame *kernel.Frame, site uintptr) uintptr {
		program{h}.Print(h.running.Routine.Sites[site-1].Print(frame.Operands[:]))
		return 0
	})
	for _, frame := range h.frames {
		frame.Print = callback
	}
}
