package gpu

import (
	"fmt"
	"go/token"
	"slices"
	"sync/atomic"
	"time"

	"stride/runtime/internal/core"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// Kernel is a routine on its way to running on a Device.
type Kernel struct {
	routine  *kernel.Routine
	position token.Pos
	prints   bool
	builds   map[kernel.DeviceOptions]*build
	// latest is the build that the last launch used, with these options.
	latest  function
	options kernel.DeviceOptions
	// unreachable are the Views of the last launch that the GPU cannot reach.
	unreachable []core.Header
}

// stuckAfter is when a job that is stopped while it waits for the compiler is no longer the program's fault.
const stuckAfter = 10 * time.Second

// A build is one compilation.
type build struct {
	began  atomic.Pointer[time.Time]
	done   chan struct{}
	code   []byte
	err    error
	loaded function
}

// NewKernel is a routine that is written at a position.
func NewKernel(routine *kernel.Routine, position token.Pos) *Kernel {
	prints := slices.ContainsFunc(routine.Sites, func(site kernel.Site) bool { return site.Print != nil })
	return &Kernel{routine: routine, position: position, prints: prints, builds: map[kernel.DeviceOptions]*build{}}
}

// Prepare starts to compile a kernel as most launches want it.
func (d *Device) Prepare(k *Kernel) { d.buildOf(k, kernel.DeviceOptions{}) }

func (d *Device) buildOf(k *Kernel, options kernel.DeviceOptions) *build {
	if k.builds[options] == nil {
		k.builds[options] = d.compile(k.routine.DeviceFile(options), d.info.Flags)
	}
	return k.builds[options]
}

func (d *Device) compile(source string, flags []string) *build {
	b := &build{done: make(chan struct{})}
	go func() {
		defer close(b.done)
		d.compiling <- struct{}{}
		b.began.Store(new(time.Now()))
		b.code, b.err = d.compiler.Compile(source, flags)
		<-d.compiling
	}()
	return b
}

// finish waits for a build and loads it, off the clock. The GPU is first left to become idle, or timers would miss its work.
func (d *Device) finish(b *build, name string) (function, error) {
	d.Drain()
	core.OffTheClock(func() {
		const lookEvery = 10 * time.Millisecond
		for ticks := time.Tick(lookEvery); !d.Program.Interrupted(); {
			select {
			case <-b.done:
				if b.err == nil {
					b.loaded, b.err = d.load(b.code, name)
				}
				b.code = nil
				return
			case <-ticks:
			}
		}
		if began := b.began.Load(); began != nil && time.Since(*began) > stuckAfter {
			d.Lost = true // only the end of the process stops the compiler
			panic(core.Halt{Verdict: protocol.Internal, Message: fmt.Sprintf("%v has spent more than %v on one kernel", d.compiler, stuckAfter)})
		}
		d.Program.Interrupt(token.NoPos)
	})
	return b.loaded, b.err
}

func (d *Device) functionOf(k *Kernel, options kernel.DeviceOptions) function {
	if options == k.options && k.latest.handle != 0 {
		return k.latest
	}
	const maxBuilds = 8
	if len(k.builds) >= maxBuilds && k.builds[options] == nil {
		options.Lanes, options.Threads = 0, 0
	}
	b := d.buildOf(k, options)
	if b.loaded.handle == 0 {
		if _, err := d.finish(b, kernel.DeviceSymbol); err != nil {
			panic(core.Halt{Verdict: protocol.Internal, Message: err.Error()})
		}
	}
	d.checkLocals(b.loaded)
	k.latest, k.options = b.loaded, options
	return b.loaded
}
