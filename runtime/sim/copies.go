package sim

import (
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// Copy is a DeepCopy. Unless it is for every instance, it stays pending.
func (d *Device) Copy(dst, src core.Handle, instance int) {
	to, from := viewOf(dst.Header().Memory), viewOf(src.Header().Memory)
	o := d.beginTransfer(instance, dst.Size())
	d.readWhole(src, to)
	if o != nil {
		d.leavePending(Read, src)
		d.leavePending(Write, dst)
	}
	var setness []bool
	if from.mayBeUnset {
		from.eachCell(src, func(cell int) { setness = append(setness, from.changed.get(cell) != unset) })
	}
	core.CopyOnHost(dst, src)
	d.changeWhole(dst)
	to.copied = d.stamp()
	if setness != nil {
		to.eachCell(dst, func(cell int) {
			if !setness[0] {
				*to.changed.at(cell, to), to.mayBeUnset, to.unsetBy = unset, true, from.unsetBy
			}
			setness = setness[1:]
		})
	}
	if to.source == from && dst.Span() == to.cells {
		to.reconcile()
	} else if from.source == to && src.Span() == from.cells {
		from.reconcile()
	}
	d.countCopy(dst, src)
	d.endTransfer(o)
}

// Fill sets every element of a View, and waits for all work.
func (d *Device) Fill(dst core.Handle, value unsafe.Pointer) {
	d.beginTransfer(core.EveryInstance, dst.Size())
	core.FillOnHost(dst, value)
	d.changeWhole(dst)
	viewOf(dst.Header().Memory).filled = d.stamp()
	d.touchWhole(dst, true)
	d.endTransfer(nil)
}

// Rearranged is told of a View whose elements a sort is about to move.
func (d *Device) Rearranged(h core.Handle) {
	if h.Header().Memory == nil || h.Size() == 0 {
		return
	}
	d.beginTransfer(core.EveryInstance, h.Size())
	d.readWhole(h, nil)
	if v := viewOf(h.Header().Memory); v.mayBeUnset {
		v.eachCell(h, func(cell int) { d.checkSet(v, cell) })
	}
	d.changeWhole(h)
	d.touchWhole(h, true)
	d.endTransfer(nil)
}

// beginTransfer returns an operation if the transfer is to stay pending.
func (d *Device) beginTransfer(instance, elements int) (o *operation) {
	d.spend(elements / elementsPerStep)
	d.memory.tidy()
	if instance != core.EveryInstance {
		d.spend(elements / 2) // each element gets stamps
		o = &operation{instance: instance}
		d.beginOperation(o)
		return o
	}
	d.confirmSuspects()
	d.Wait(instance)
	d.now++
	d.fence = nil
	return nil
}

func (d *Device) endTransfer(o *operation) {
	if o != nil {
		d.endOperation(o)
	}
	d.now++
}

// readWhole checks that no twin has newer values than a handle's.
func (d *Device) readWhole(h core.Handle, into *view) {
	v := viewOf(h.Header().Memory)
	d.checkTarget(v)
	if v.source != nil && v.source.lastChange != 0 || v.rivals != nil {
		// One copy is one mistake, however many elements it has.
		before := d.mistakes.total
		v.eachCell(h, func(cell int) {
			if d.mistakes.total == before {
				d.checkFresh(v, cell, into)
			}
		})
	}
	v.unread = false
}

func (d *Device) changeWhole(h core.Handle) {
	v, now := viewOf(h.Header().Memory), d.stamp()
	if first := v.cellAt(h.Header().Data); h.Contiguous() {
		v.changed.fill(first, first+h.Size(), v, now)
		v.mayBeUnset = v.mayBeUnset && h.Size() < v.cells
	} else {
		v.eachCell(h, func(cell int) { *v.changed.at(cell, v) = now })
	}
	d.noteChange(v, h.Header().Memory)
	v.scattered = nil
}

// leavePending checks a pending copy's accesses against other instances', and leaves them for later ones to be checked against.
func (d *Device) leavePending(op Op, h core.Handle) {
	v, before := viewOf(h.Header().Memory), d.mistakes.total
	v.eachCell(h, func(cell int) {
		a := access{op: op, view: v, cell: cell}
		if d.foreign && d.mistakes.total == before {
			d.checkOrder(&a)
		}
		d.remember(&a)
	})
}

func (d *Device) countCopy(dst, src core.Handle) {
	onHost := func(h core.Handle) bool {
		space := h.Header().Memory.Space()
		return space == core.Host || space == core.Pinned
	}
	switch size := int64(dst.Size() * dst.ElementSize); {
	case onHost(src) && dst.Header().Memory.Space() == core.Device:
		d.report.BytesToDevice += size
	case onHost(dst) && src.Header().Memory.Space() == core.Device:
		d.report.BytesToHost += size
	}
	d.touchWhole(src, !onHost(dst))
	d.touchWhole(dst, !onHost(src))
}

// touchWhole brings all the pages of a managed View to one side.
func (d *Device) touchWhole(h core.Handle, byDevice bool) {
	if v := viewOf(h.Header().Memory); v.space == core.Shared && v.elementSize > 0 {
		first := v.cellAt(h.Header().Data) * v.elementSize
		for page := first / protocol.ManagedPageBytes; page*protocol.ManagedPageBytes < first+h.Span()*v.elementSize; page++ {
			d.touch(v, page, byDevice)
		}
	}
}
