// Package interp runs go/ssa functions on yaegi.
//
// yaegi miscomputes some ordinary Go, so it never sees a learner's source. Each
// function is lowered, when it is first called, to trivial Go: arithmetic on
// scalar variables, gotos, and calls of do(k). The k-th group of host steps is
// a list of Go closures that do everything else: memory, calls, maps, panics.
// A function that has run many times leaves yaegi for strands of such steps.
//
// Every SSA value has a register, which is memory laid out as Go would lay it
// out, with types erased (see Type). So steps, native library functions and
// compiled C all work on a value through its address. A register that holds
// pointers is cleared when it dies, so that unreachable Views are freed.
//
// Kernels, hot loops and hot recursions are handed to a backend.Host, unless a sim.Device runs the kernels. Whatever is
// interpreted runs on one goroutine; only Stop and Resume may be called from another.
package interp

import (
	"cmp"
	"io"
	"sync/atomic"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend"
	"stride/runtime/internal/core"
	"stride/runtime/internal/layout"
	"stride/runtime/kernel"
	"stride/runtime/library/format"
	"stride/runtime/protocol"
	"stride/runtime/sim"
)

// Options are a Machine's surroundings during one job.
type Options struct {
	Stdout, Stderr io.Writer
	// MemoryLimit refuses, at its line, any one allocation that is larger. Zero is no limit.
	MemoryLimit int64
	// Offload, if set, runs every kernel, on a real GPU.
	Offload func(kernel.Memory, core.Pattern, string, core.Work)
	// Peeking lets host code read a device's Views, so that a notebook can show them.
	Peeking bool
	// Warm treats every function as warm from its first call.
	Warm bool
}

// Machine holds the globals and the lowered functions of one ssa.Program.
type Machine struct {
	Options

	program   *ssa.Program
	host      *backend.Host
	types     typeTable
	functions map[*ssa.Function]*function
	globals   map[*ssa.Global]unsafe.Pointer
	sentinels []sentinel
	missing   map[assertion]string
	printer   *format.Printer
	// device is set if kernels run on the simulated GPU.
	device *sim.Device

	top      *frame
	depth    int
	inKernel bool
	share    unsafe.Pointer // the register that holds the latest launch's func value
	returned strand         // has nothing to do
	profile
	stop atomic.Pointer[protocol.Stop]
}

// New returns a Machine that has its hot code compiled by host.
func New(program *ssa.Program, host *backend.Host) *Machine {
	m := &Machine{
		program:   program,
		host:      host,
		functions: map[*ssa.Function]*function{},
		globals:   map[*ssa.Global]unsafe.Pointer{},
		missing:   map[assertion]string{},
	}
	m.printer = format.New(inspector{m})
	return m
}

// Resume forgets any earlier Stop. It is safe for concurrent use.
func (m *Machine) Resume() {
	m.stop.Store(nil)
	m.host.Resume()
}

// Stop makes the running Call, and those after it, fail until Resume. It is safe for concurrent use.
func (m *Machine) Stop(stop protocol.Stop) {
	m.stop.CompareAndSwap(nil, &stop)
	m.host.Interrupt()
}

// Call calls a function that takes no arguments. A single result is returned as an interface value would hold it.
func (m *Machine) Call(fn *ssa.Function) (result any, failure *Failure) {
	// A cell may have given a method to an earlier cell's type.
	m.printer.Forget()
	clear(m.missing)
	failure = m.guard(func() {
		resultType := m.typeOf(resultsOf(fn.Signature))
		storage := resultType.allocate()
		m.function(fn).call(nil, nil, storage)
		core.Drain() // a kernel may yet fail
		if fn.Signature.Results().Len() == 1 {
			result = resultType.pack(storage)
		}
	})
	return result, failure
}

// guard does work that runs the program's code.
func (m *Machine) guard(work func()) (failure *Failure) {
	defer func() {
		if r := recover(); r != nil {
			failure = m.failure(m.catch(r))
		}
		m.top, m.depth = nil, 0
	}()
	if m.device != nil {
		m.device.At = m.device.Top()
	}
	work()
	return nil
}

// Global returns the address of a package-level variable.
func (m *Machine) Global(g *ssa.Global) unsafe.Pointer {
	address, ok := m.globals[g]
	if !ok {
		if address = m.nativeVariable(g); address == nil {
			address = m.allocate(m.typeOf(layout.Elem(g.Type())))
		}
		m.globals[g] = address
	}
	return address
}

// Clear zeroes a package-level variable, so that what it held can be freed.
func (m *Machine) Clear(g *ssa.Global) {
	if address, ok := m.globals[g]; ok {
		m.typeOf(layout.Elem(g.Type())).clear(address)
	}
}

// Forget frees the lowered code of a function and of its closures, once nothing
// else holds it. The function can still be called, but must not be linked to another.
func (m *Machine) Forget(fn *ssa.Function) {
	delete(m.functions, fn)
	for _, closure := range fn.AnonFuncs {
		m.Forget(closure)
	}
}

// Link makes every later call of from, interpreted or compiled, a call of to, which has the same signature.
// If to is nil, the link is undone.
func (m *Machine) Link(from, to *ssa.Function) {
	fn := m.function(from)
	fn.call = func(closure *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
		if to == nil {
			fn.call = m.prepare(from)
		}
		m.function(cmp.Or(to, from)).call(closure, args, result)
	}
	m.host.Link(from, to)
}
