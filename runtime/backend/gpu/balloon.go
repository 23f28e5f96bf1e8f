package gpu

import (
	"cmp"
	"fmt"
	"runtime"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// Balloon is GPU memory that is held so that other programs cannot have it.
type Balloon struct {
	// Device is the GPU as it was before.
	Device protocol.Device

	driver *driver
	space  core.MemorySpace
	at     address
}

// Inflate takes memory, plain or managed, and writes to all of it from the GPU. It refuses more than is free.
func Inflate(space protocol.Space, bytes int64, managed bool) (*Balloon, error) {
	d, err := openDriver(space)
	if err != nil {
		return nil, err
	}
	defer runtime.UnlockOSThread()
	if err := d.enter(); err != nil {
		return nil, err
	}
	b := &Balloon{Device: d.info, driver: d, space: core.Device}
	if managed {
		b.space = core.Shared
	}
	if b.Device.FreeBytes, b.Device.MemoryBytes, err = d.room(); err != nil {
		return nil, err
	}
	if err := d.checkRoom(bytes, 0); err != nil {
		return nil, fmt.Errorf("cannot take %s: %w", core.Bytes(bytes), err)
	}
	if b.at, err = d.allocate(b.space, bytes); err != nil {
		return nil, err
	}
	if err := d.check("touching the memory", cmp.Or(d.api.Set(b.at, 1, uint64(bytes), 0), d.api.Synchronize())); err != nil {
		_ = d.free(b.space, b.at) // the first error says more
		return nil, err
	}
	return b, nil
}

// Close gives the memory back.
func (b *Balloon) Close() error {
	defer runtime.UnlockOSThread()
	if err := b.driver.enter(); err != nil {
		return err
	}
	return b.driver.free(b.space, b.at)
}
