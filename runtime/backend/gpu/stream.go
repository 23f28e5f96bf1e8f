package gpu

import (
	"go/token"
	"sync/atomic"
	"time"
	"unsafe"

	"stride/runtime/internal/core"
)

const (
	// streamCount bounds the streams. Instances beyond it share them, which only orders their work more.
	streamCount = 32
	// spinTime is how long a wait keeps a core busy. After that, a nap's delay is a small part of it.
	spinTime, nap = 20 * time.Millisecond, 100 * time.Microsecond
	// failureGrace is how long a kernel may go on once it has failed. Others may be waiting for a lock that the failed iteration held.
	failureGrace = 2 * time.Second
)

// A stream is a queue of work, with the memory that its launches use one after another.
type stream struct {
	handle
	busy                      bool
	workspace, scratch, aside buffer
}

func (d *Device) newStream() (*stream, error) {
	var made handle
	err := d.check("making a stream", d.api.NewStream(&made, nonBlockingStream))
	return &stream{handle: made}, err
}

func (d *Device) streamOf(instance int) *stream {
	index := 0
	if instance > 0 {
		index = 1 + (instance-1)%(streamCount-1)
	}
	if d.streams[index] == nil {
		s, err := d.newStream()
		d.must(err)
		d.streams[index] = s
	}
	return d.streams[index]
}

func (d *Device) failed() bool { return atomic.LoadUint64(&d.report.Failed) != 0 }

// await returns when a stream is idle, or when early, if that is set, says to.
func (d *Device) await(s *stream, early func() bool) {
	d.flush()
	d.spin(func() bool {
		if s == nil || !s.busy || early != nil && early() {
			return true
		}
		if result := d.api.Query(s.handle); result != notReady {
			d.must(d.check("waiting for the GPU", result))
			s.busy = false
		}
		return !s.busy
	})
}

// spin waits until something is done. It gives the GPU up if the program is interrupted, or a kernel that has failed does not end.
func (d *Device) spin(done func() bool) {
	var start, failedAt time.Time
	for !d.Lost && !done() {
		now := time.Now()
		if start.IsZero() {
			start = now
		}
		if failedAt.IsZero() && d.failed() {
			failedAt = now
		}
		if d.Program.Interrupted() || !failedAt.IsZero() && now.Sub(failedAt) > failureGrace {
			d.Lost = true
			d.raiseAnyFailure()
			d.Program.Interrupt(d.soleKernel())
		}
		if now.Sub(start) > spinTime {
			time.Sleep(nap)
		}
	}
}

// soleKernel is the position of the kernel that is running, if there can be no doubt which that is.
func (d *Device) soleKernel() token.Pos {
	for _, k := range d.launched {
		if k != d.launched[0] {
			return token.NoPos
		}
	}
	if len(d.launched) == 0 || d.ranNative {
		return token.NoPos
	}
	return d.launched[0].position
}

// Wait waits for the work of one instance, or of all.
func (d *Device) Wait(instance int) {
	if instance != core.EveryInstance {
		d.await(d.streamOf(instance), nil)
	}
	if instance == core.EveryInstance || d.failed() {
		d.Drain()
	}
}

// Drain waits for all work, and raises the failure of any kernel.
func (d *Device) Drain() {
	if d.Lost {
		return
	}
	for _, s := range d.streams {
		d.await(s, nil)
	}
	defer func() {
		d.launched = d.launched[:0]
		clear(d.inUse)
	}()
	if count := len(d.launched); count > 0 && d.launched[count-1].prints {
		d.printRecords(d.launched[count-1])
	}
	d.raiseAnyFailure()
}

// Receive watches the mailbox, which is filled some microseconds before the driver knows that the kernel has ended.
func (d *Device) Receive(to unsafe.Pointer, bytes int) {
	d.await(d.last, func() bool {
		const looks = 4000 // about as long as asking the driver takes
		for range looks {
			if atomic.LoadUint64(&d.report.Posted) != 0 {
				return true
			}
		}
		return false
	})
	if d.failed() {
		d.Drain()
	}
	copy(unsafe.Slice((*byte)(to), bytes), d.report.Mailbox[:])
	d.report.Posted = 0
}
