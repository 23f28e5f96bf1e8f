package gpu

import (
	"errors"
	"fmt"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// reserve is the memory that is left for the driver, beside managed memory.
const reserve = 256 << 20

// checkRoom refuses memory beyond what is free. A driver would grant that if it were managed, and the card could then hang.
// Managed pages may all come to the GPU at any time, so those that are promised count in full.
func (d *driver) checkRoom(bytes, promised int64) error {
	free, _, err := d.room()
	if free = max(0, free-promised-reserve); err == nil && bytes > free {
		return fmt.Errorf("only %s of the GPU's memory is free", core.Bytes(free))
	}
	return err
}

func (d *Device) obtain(space core.MemorySpace, bytes int64) (address, error) {
	if space == core.Shared || space == core.Device && d.managed > 0 {
		if err := d.checkRoom(bytes, d.managed); err != nil {
			return 0, err
		}
	}
	at, err := d.allocate(space, bytes)
	if failure, ok := errors.AsType[driverError](err); ok && failure.status == outOfMemory {
		if space == core.Device {
			if lack := d.checkRoom(bytes, 0); lack != nil {
				return 0, lack
			}
		}
		return 0, err
	}
	d.must(err)
	return at, nil
}

// Allocate looks for dead Views before it gives up.
func (d *Device) Allocate(memory *core.Allocation, bytes int64, zeroed bool) (unsafe.Pointer, error) {
	space := memory.Space()
	at, err := d.obtain(space, bytes)
	if err != nil {
		core.Collect()
		if at, err = d.obtain(space, bytes); err != nil {
			panic(d.outOfRoom(memory.String(), bytes, err))
		}
	}
	if space == core.Shared {
		d.managed += bytes
	}
	if zeroed && space == core.Pinned {
		clear(unsafe.Slice((*byte)(at.pointer()), bytes))
	} else if zeroed && bytes > 0 {
		d.zero(at, bytes)
	}
	return at.pointer(), nil
}

// Free takes memory that no work is using.
func (d *Device) Free(space core.MemorySpace, data unsafe.Pointer, bytes int64) {
	if space == core.Shared {
		d.managed -= bytes
	}
	if !d.Lost {
		d.must(d.free(space, address(data)))
	}
}

// zero returns when it is done, so that every instance sees it.
func (d *Device) zero(at address, bytes int64) {
	d.must(d.check("clearing memory", d.api.Set(at, 0, uint64(bytes), d.chores.handle)))
	d.chores.busy = true
	d.await(d.chores, nil)
}

// Peek reads device memory.
func (d *Device) Peek(to, from unsafe.Pointer, bytes int) {
	d.must(d.copyBytes(to, from, bytes, d.chores.handle))
	d.chores.busy = true
	d.await(d.chores, nil)
}

// A buffer is device memory for Stride's own use, which grows as needed.
type buffer struct {
	at    address
	bytes int64
}

// grow reports whether it made new memory.
func (d *Device) grow(b *buffer, bytes int) bool {
	const least = 256 << 10
	if int64(bytes) <= b.bytes {
		return false
	}
	if b.at != 0 {
		d.Drain()
		d.must(d.free(core.Device, b.at))
		*b = buffer{}
	}
	size := int64(max(least, bytes))
	at, err := d.obtain(core.Device, size)
	if err != nil {
		panic(d.outOfRoom("a kernel's working memory", size, err))
	}
	*b = buffer{at, size}
	return true
}

// setAside puts some of the host's bytes where a stream's next kernel can read them. The driver has taken them when it returns.
func (d *Device) setAside(s *stream, from unsafe.Pointer, bytes int) address {
	d.flush()
	d.grow(&s.aside, bytes)
	d.must(d.copyBytes(s.aside.at.pointer(), from, bytes, s.handle))
	s.busy = true
	return s.aside.at
}

func (d *Device) outOfRoom(what string, bytes int64, cause error) core.Halt {
	return core.Halt{Verdict: d.WhenFull, Message: fmt.Sprintf("%s needs %s: %v", what, core.Bytes(bytes), cause)}
}

// checkLocals refuses a kernel whose variables would take too much, since the driver reserves them for every thread that could run.
func (d *Device) checkLocals(f function) {
	const alwaysReserved = 1 << 10
	if f.localBytes <= alwaysReserved {
		return
	}
	threads := d.shape.Multiprocessors * d.shape.ThreadsEach
	what, bytes := fmt.Sprintf("a kernel with %s of variables for each of %d threads", core.Bytes(int64(f.localBytes)), threads), int64(f.localBytes*threads)
	if bytes > d.MemoryCap {
		panic(core.Halt{Verdict: protocol.MemoryLimit, Message: fmt.Sprintf("%s needs %s, and the device memory limit is %s; keep large data in a View or in scratch",
			what, core.Bytes(bytes), core.Bytes(d.MemoryCap))})
	}
	if err := d.checkRoom(bytes, d.managed); err != nil {
		panic(d.outOfRoom(what, bytes, err))
	}
}
