package gpu

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/kernel"
)

// A parcel is a launch that is ready for the driver. It begins with the kernel's parameter.
type parcel struct {
	kernel.DeviceLaunch
	words [kernel.MaxInlineWords]uint64

	function, stream handle
	shape            core.Axes
	sharedBytes      uint32
	// self is the list of one pointer that a driver takes.
	self unsafe.Pointer
}

func (p *parcel) deliver(api *driverAPI) status {
	p.self = unsafe.Pointer(p)
	blocks, threads := &p.shape.Blocks, &p.shape.Threads
	return api.Launch(p.function, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2], p.sharedBytes, p.stream, &p.self, nil)
}

// A courier hands launches to the driver from a thread of its own. That takes as long as the
// interpreter needs to come to the next launch, so a run of small kernels goes twice as fast.
type courier struct {
	parcels   [16]parcel
	posted    atomic.Uint64
	_         [64]byte
	delivered atomic.Uint64
	failure   atomic.Int32
	awake     atomic.Bool
	// bell is nil if there is no core to spare.
	bell chan struct{}
	// run counts the launches since the program last waited.
	run int
}

func newCourier(d *driver) *courier {
	c := new(courier)
	if runtime.GOMAXPROCS(0) > 2 { // a runner has one more than its cores
		c.bell = make(chan struct{}, 1)
		go c.serve(d)
	}
	return c
}

func (c *courier) backlog() uint64 { return c.posted.Load() - c.delivered.Load() }

func (c *courier) serve(d *driver) {
	const patience = 200 * time.Microsecond
	<-c.bell
	if d.enter() != nil {
		return // it is never awake, so it is given nothing
	}
	for ; ; <-c.bell {
		c.awake.Store(true)
		for idle := time.Now(); time.Since(idle) < patience; {
			for ; c.backlog() > 0; idle = time.Now() {
				c.failure.CompareAndSwap(0, int32(c.parcels[c.delivered.Load()%uint64(len(c.parcels))].deliver(&d.api)))
				c.delivered.Add(1)
			}
		}
		if c.awake.Store(false); c.backlog() > 0 {
			c.ring()
		}
	}
}

func (c *courier) ring() {
	select {
	case c.bell <- struct{}{}:
	default:
	}
}

// nextParcel is the one to fill for send.
func (d *Device) nextParcel() *parcel {
	c := d.courier
	d.spin(func() bool { return c.backlog() < uint64(len(c.parcels)) })
	return &c.parcels[c.posted.Load()%uint64(len(c.parcels))]
}

// send starts a launch. The first few of a run, and any that the program will wait for, are quicker delivered here.
func (d *Device) send(p *parcel, urgent bool) {
	const worthWaking = 4
	c := d.courier
	if c.run++; c.backlog() > 0 || !urgent && c.run >= worthWaking && c.awake.Load() {
		if c.posted.Add(1); !c.awake.Load() {
			c.ring()
		}
		return
	}
	if c.run >= worthWaking {
		c.ring()
	}
	d.must(d.check("starting a kernel", p.deliver(&d.api)))
}

// flush returns when the driver has every launch. It comes before any other use of a stream.
func (d *Device) flush() {
	c := d.courier
	c.run = 0
	d.spin(func() bool { return c.backlog() == 0 })
	if !d.Lost {
		d.must(d.check("starting a kernel", status(c.failure.Load())))
	}
}
