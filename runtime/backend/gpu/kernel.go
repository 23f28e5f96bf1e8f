package gpu

import (
	"go/token"
	"slices"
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
	// usual is the build with no options, once it is loaded.
	usual function
	// unreachable are the Views of the last launch that the GPU cannot reach.
	unreachable []core.Header
}

// A build is one compilation.
type build struct {
	done   chan struct{}
	code   []byte
	err    error
	loaded function
}

// Prepare starts to compile a routine, which is written at a position.
func (d *Device) Prepare(routine *kernel.Routine, position token.Pos) *Kernel {
	prints := slices.ContainsFunc(routine.Sites, func(site kernel.Site) bool { return site.Print != nil })
	k := &Kernel{routine: routine, position: position, prints: prints, builds: map[kernel.DeviceOptions]*build{}}
	k.builds[kernel.DeviceOptions{}] = d.compile(routine.DeviceFile(kernel.DeviceOptions{}), d.info.Flags)
	return k
}

func (d *Device) compile(source string, flags []string) *build {
	b := &build{done: make(chan struct{})}
	go func() {
		defer close(b.done)
		d.compiling <- struct{}{}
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
		d.Program.Interrupt(token.NoPos)
	})
	return b.loaded, b.err
}

func (d *Device) functionOf(k *Kernel, options kernel.DeviceOptions) function {
	if options == (kernel.DeviceOptions{}) && k.usual.handle != 0 {
		return k.usual
	}
	if k.builds[options] == nil {
		k.builds[options] = d.compile(k.routine.DeviceFile(options), d.info.Flags)
	}
	b := k.builds[options]
	if b.loaded.handle == 0 {
		if _, err := d.finish(b, kernel.DeviceSymbol); err != nil {
			panic(core.Halt{Verdict: protocol.Internal, Message: err.Error()})
		}
	}
	if options == (kernel.DeviceOptions{}) {
		k.usual = b.loaded
	}
	return b.loaded
}
