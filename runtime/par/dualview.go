package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// Mirrored is a View of any rank that is not const. V is its own type.
type Mirrored[V any] interface {
	MirrorView(space ...MemorySpace) V
	Rank() int
	elementSize() int
}

func (v view[T, I]) elementSize() int { return sizeOf[T]() }

// DualView is a View, its mirror on the host, and a note of which is newer. Writes are never detected:
// mark the side that you change, and sync the side that you are about to use. Copying the handle shares the note.
//
// Where there is no GPU the two sides are one memory, and a sync copies nothing. The marks are kept all the same.
type DualView[V Mirrored[V]] struct {
	device, host V
	newer        View0[dualSide]
}

type dualSide int

const (
	neitherSide dualSide = iota
	deviceSide
	hostSide
)

// NewDualView pairs a View with its [View1.MirrorView]. The two begin with the same elements, and neither is marked.
func NewDualView[V Mirrored[V]](device V) DualView[V] {
	d := DualView[V]{device, device.MirrorView(), NewView0[dualSide]("par.DualView marks", HostSpace)}
	d.copyTo(hostSide)
	return d
}

// DualSubview takes the same part of both sides. It shares d's marks, so a sync of either clears them for both.
func DualSubview[V Mirrored[V], S Mirrored[S]](d DualView[V], part func(V) S) DualView[S] {
	return DualView[S]{part(d.device), part(d.host), d.newer}
}

// Device is the side that kernels use.
func (d DualView[V]) Device() V { return d.device }

// Host is the side that host code uses.
func (d DualView[V]) Host() V { return d.host }

// ModifyDevice marks the device's side as changed. It panics if the host's is marked.
func (d DualView[V]) ModifyDevice() { d.modify(deviceSide, "Device", "Host") }

// ModifyHost marks the host's side as changed. It panics if the device's is marked.
func (d DualView[V]) ModifyHost() { d.modify(hostSide, "Host", "Device") }

// NeedSyncDevice reports whether the host's side is marked.
func (d DualView[V]) NeedSyncDevice() bool { return d.mark().At() == hostSide }

// NeedSyncHost reports whether the device's side is marked.
func (d DualView[V]) NeedSyncHost() bool { return d.mark().At() == deviceSide }

// SyncDevice copies the host's side to the device's, if it is marked, and clears the mark.
func (d DualView[V]) SyncDevice() { d.sync(deviceSide) }

// SyncHost copies the device's side to the host's, if it is marked, and clears the mark.
func (d DualView[V]) SyncHost() { d.sync(hostSide) }

// ClearSyncState clears the marks, and copies nothing.
func (d DualView[V]) ClearSyncState() { d.mark().Set(neitherSide) }

// Resize is [View1.Resize], with an extent for each dimension. If they change, it keeps the elements of the
// side that is marked, or else the device's, and marks that side.
func (d *DualView[V]) Resize(extents ...int) {
	kept := max(d.mark().At(), deviceSide)
	if d.reshape(kept, true, extents) {
		d.newer.Set(kept)
	}
}

// Realloc is [View1.Realloc] for both sides, and clears the marks.
func (d *DualView[V]) Realloc(extents ...int) {
	d.ClearSyncState()
	d.reshape(deviceSide, false, extents)
}

func (s dualSide) other() dualSide { return deviceSide + hostSide - s }

func (d DualView[V]) mark() View0[dualSide] {
	core.HostOnly("a DualView's methods, but for Device and Host")
	if !d.newer.IsAllocated() {
		core.Fail("the DualView was declared but never made with NewDualView")
	}
	return d.newer
}

func (d *DualView[V]) handle(side dualSide) core.Handle {
	v := &d.device
	if side == hostSide {
		v = &d.host
	}
	return core.Handle{View: unsafe.Pointer(v), Rank: d.device.Rank(), ElementSize: d.device.elementSize()}
}

func (d *DualView[V]) memory(side dualSide) *core.Allocation {
	return (*view[byte, [0]int])(d.handle(side).View).memory
}

func (d *DualView[V]) modify(side dualSide, name, otherName string) {
	if d.mark().At() == side.other() {
		core.Fail("DualView of %v: Modify%s after Modify%s would mark both sides, and a sync would lose one's changes; call Sync%[2]s between them",
			d.memory(deviceSide), name, otherName)
	}
	d.newer.Set(side)
}

func (d *DualView[V]) sync(side dualSide) {
	if d.mark().At() == side.other() {
		d.copyTo(side)
		d.newer.Set(neitherSide)
	}
}

func (d *DualView[V]) copyTo(side dualSide) {
	if d.memory(deviceSide) == d.memory(hostSide) {
		Fence()
		return
	}
	core.Copy(d.handle(side), d.handle(side.other()), everyInstance)
}

func (d *DualView[V]) reshape(first dualSide, keep bool, extents []int) (moved bool) {
	before, oneMemory := d.memory(first), d.memory(deviceSide) == d.memory(hostSide)
	if len(extents) != d.device.Rank() {
		core.Fail("DualView of %v: it has rank %d, but was given the extents %v", before, d.device.Rank(), extents)
	}
	if oneMemory {
		first = deviceSide
	}
	core.Reshape(d.handle(first), extents, keep)
	moved = d.memory(first) != before
	if oneMemory {
		d.host = d.device
	} else if moved || !keep {
		core.Reshape(d.handle(first.other()), extents, false)
	}
	return moved
}
