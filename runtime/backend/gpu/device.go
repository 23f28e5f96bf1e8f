// Package gpu runs kernels on a real GPU, through CUDA's driver and NVRTC or through HIP and hipRTC.
//
// The libraries are loaded at run time, so one binary serves with either or neither. Kernels are compiled
// in this process, and nothing is kept on disk: a learner's kernel can then reach no other learner.
//
// Launches and copies go into a stream for each instance, and return. A kernel that fails says so in
// pinned memory, and the failure is raised by the next launch or wait. No kernel polls, so one that
// hangs cannot be stopped: the Device is then Lost, and the process must end to free the GPU.
package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"runtime"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// Program is what a Device needs of the program that uses it.
type Program interface {
	Interrupted() bool
	// Interrupt panics, because Interrupted is true. The position may be that of a kernel that is running.
	Interrupt(at token.Pos)
	// Raise panics with what fail does, as the failure of a kernel.
	Raise(trace []token.Pos, fail func())
	Print(text string, stderr bool)
}

// Terms are those of one job.
type Terms struct {
	AllowNative bool
	// MemoryCap bounds what the driver reserves for a kernel's variables. The heap holds Views to it.
	MemoryCap int64
	// WhenFull is the verdict if the card has less free than the job may have, which is others' doing.
	WhenFull protocol.Verdict
}

// Device is a core.Hardware. After Open, it belongs to the goroutine that calls Enter.
// Its methods panic with a core.Halt if the driver fails.
type Device struct {
	Program Program
	Terms
	// Lost says that the GPU has faulted, or is running a kernel that will not be waited for.
	Lost bool

	*driver
	compiler *Compiler
	// compiling holds a token for each compilation under way.
	compiling chan struct{}
	copier    function
	natives   map[string]function

	streams [streamCount]*stream
	chores  *stream
	courier *courier
	state   address
	report  *kernel.DeviceReport
	printed address
	managed int64

	// Since all work was last seen to have ended: the launches, by serial number from 1, and the memory that they were given.
	launched  []*Kernel
	inUse     map[*core.Allocation]bool
	last      *stream
	ranNative bool
}

// Open starts the first GPU that the process may use.
func Open(space protocol.Space) (*Device, error) {
	type compiled struct {
		compiler *Compiler
		code     []byte
		err      error
	}
	// A compiler's first use is slow, so it is got over with while the GPU starts.
	architecture, ready := make(chan string, 1), make(chan compiled, 1)
	defer close(architecture)
	go func() {
		var result compiled
		if result.compiler, result.err = OpenCompiler(space); result.err == nil {
			if target, found := <-architecture; found {
				result.code, result.err = result.compiler.Compile(copySource, result.compiler.Flags(target))
			}
		}
		ready <- result
	}()

	found, err := openDriver(space)
	if err != nil {
		return nil, err
	}
	architecture <- found.info.Architecture
	d := &Device{
		driver: found, compiling: make(chan struct{}, runtime.GOMAXPROCS(0)), natives: map[string]function{},
		inUse: map[*core.Allocation]bool{},
	}
	defer runtime.UnlockOSThread()
	if err := d.enter(); err != nil {
		return nil, err
	}
	if err := d.furnish(); err != nil {
		return nil, err
	}
	first := <-ready
	if d.compiler = first.compiler; first.err != nil {
		return nil, first.err
	}
	d.info.Compiler, d.info.Flags = d.compiler.String(), d.compiler.Flags(d.info.Architecture)
	if d.copier, err = d.load(first.code, copySymbol); err != nil {
		return nil, fmt.Errorf("%w; is the driver (%s) older than the compiler (%s)?", err, d.info.Driver, d.info.Compiler)
	}
	d.courier = newCourier(found)
	return d, nil
}

// furnish makes what every kernel shares with the host.
func (d *Device) furnish() (err error) {
	if d.chores, err = d.newStream(); err != nil {
		return err
	}
	if d.state, err = d.allocate(core.Device, int64(unsafe.Sizeof(kernel.DeviceState{}))); err != nil {
		return err
	}
	report, err := d.allocate(core.Pinned, int64(unsafe.Sizeof(kernel.DeviceReport{})))
	if err != nil {
		return err
	}
	d.report = (*kernel.DeviceReport)(report.pointer())
	return d.reset()
}

// reset forgets failures and printed text. No kernel may be running.
func (d *Device) reset() error {
	*d.report = kernel.DeviceReport{}
	result := d.api.Set(d.state, 0, uint64(unsafe.Sizeof(kernel.DeviceState{})), d.chores.handle)
	for _, s := range d.streams {
		if s != nil && s.workspace.at != 0 {
			result = cmp.Or(result, d.api.Set(s.workspace.at, 0, kernel.WorkspaceHeader, d.chores.handle))
		}
	}
	return d.check("clearing memory", cmp.Or(result, d.api.Synchronize()))
}

// Enter gives the Device to the calling goroutine, for good, and describes the GPU as it is now.
func (d *Device) Enter() (info protocol.Device, err error) {
	if d.Lost {
		return info, errors.New("an earlier kernel left the GPU unusable")
	}
	if err = d.enter(); err == nil {
		info = d.info
		info.FreeBytes, info.MemoryBytes, err = d.room()
	}
	return info, err
}

// Shape is that of the GPU.
func (d *Device) Shape() core.Shape { return d.shape }

// must ends the job if the driver has failed. It is the learner's doing if a kernel said so, or was not memory-safe.
func (d *Device) must(err error) {
	if err == nil {
		return
	}
	d.Lost = true
	d.raiseAnyFailure()
	if d.ranNative {
		panic(core.Halt{Verdict: protocol.Panicked, Message: "a hand-written kernel has faulted; is an index out of range? " + err.Error()})
	}
	panic(core.Halt{Verdict: protocol.Internal, Message: err.Error()})
}
