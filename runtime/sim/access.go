package sim

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// Op is a kind of access.
type Op uint8

// The kinds of access. An AtomicAdd orders nothing else. An AtomicLoad, which a compare-and-swap
// that fails is too, acquires, and a Swap also releases.
const (
	Read Op = iota
	Write
	AtomicLoad
	AtomicAdd
	Swap
)

func (op Op) changes() bool { return op == Write || op >= AtomicAdd }

func (op Op) String() string {
	return [...]string{"read", "write", "atomic read", "atomic update", "atomic update"}[op]
}

func (op Op) verb() string {
	return [...]string{"reads", "writes", "atomically reads", "atomically updates", "atomically updates"}[op]
}

// An access is one use of an element.
type access struct {
	op   Op
	view *view
	cell int
	// value is what the element holds afterwards, and kind says what sort of number that is, if it is one.
	value []byte
	kind  reflect.Kind
}

// Access is told of each use of an element, before it is made. Value is what the element will then hold.
func (d *Device) Access(op Op, memory *core.Allocation, address, value unsafe.Pointer, kind reflect.Kind) {
	v, l := viewOf(memory), d.launch
	if v.kind == private {
		return
	}
	d.spend(1 + v.newCells/cellsPerStep)
	v.newCells = 0
	a := access{op, v, v.cellAt(address), bytesAt(value, v.elementSize), kind}
	if l == nil && v.space == core.Device || l != nil && v.space == core.Host {
		d.outOfReach(&a)
	}
	if v.elementSize == 0 {
		return
	}
	if l != nil {
		d.checkProgress(&a, address)
	}
	if d.rehearsal != nil {
		d.rehearsal.record(&a, d.At.Site)
		return
	}
	if op == Read {
		d.checkTarget(v)
	}
	if op != Write {
		d.checkValue(v, a.cell)
	}
	if l == nil {
		d.hostAccess(&a)
	} else {
		d.kernelAccess(&a, address)
	}
	if v.space == core.Shared {
		d.touch(v, a.cell*v.elementSize/protocol.ManagedPageBytes, l != nil)
	}
	if op.changes() {
		*v.changed.at(a.cell, v) = d.stamp()
		d.noteChange(v, memory)
		v.suspicion = nil
	}
}

func (d *Device) hostAccess(a *access) {
	if d.foreign {
		d.checkOrder(a)
	}
	if a.view.space != core.Host || a.view.writes.pages != nil || a.view.reads.pages != nil {
		d.fence = nil
	}
	if d.Events {
		d.hostTally(a.view).count(a.op)
	}
}

func (d *Device) kernelAccess(a *access, address unsafe.Pointer) {
	l := d.launch
	if a.op == AtomicLoad || a.op == Swap {
		d.acquire(address)
	}
	if a.op >= AtomicLoad {
		d.checkStoreBack(a, address)
	}
	if l.scattering {
		a.view.scattered = d.At.Site
	}
	d.count(a, address)
	d.checkOrder(a)
	d.remember(a)
	if d.replay != nil {
		d.replay.follow(d, a)
	}
	if l.strand != nil {
		l.strand.note(a, address)
	}
	if a.op == Swap {
		d.release(address)
	}
}

// checkOrder looks for an earlier access that conflicts with this one, and is not ordered before it.
func (d *Device) checkOrder(a *access) {
	v := a.view
	conflicts := func(s stamp, op Op) bool {
		if s == 0 || !d.races(v, s) {
			return false
		}
		d.reportConflict(a, s, op)
		return true
	}
	w := v.writes.get(a.cell)
	switch {
	case a.op != Write:
		if conflicts(w.last, Write) {
			return
		}
	case w.last != 0 && !bytes.Equal(a.value, v.value(a.cell)): // writes of one value give it in any order
		if conflicts(w.last, Write) || w.first != w.last && conflicts(w.first, Write) {
			return
		}
	}
	if a.op.changes() && conflicts(v.reads.get(a.cell), Read) {
		return
	}
	if a.op <= Write && v.atomics.pages != nil {
		use := v.atomics.get(a.cell)
		_ = conflicts(use.update, AtomicAdd) || a.op == Write && conflicts(use.read, AtomicLoad)
	}
}

// remember keeps an earlier access of the same kind if that is apart from this one. Since strands run
// depth first, whatever is later apart from this one is then apart from that one too.
func (d *Device) remember(a *access) {
	v, now := a.view, d.stamp()
	keep := func(s *stamp) {
		if *s == 0 || !d.apart(v, *s) {
			*s = now
		}
	}
	switch a.op {
	case Read:
		// A write that could race with reading back one's own value races with the writing of it.
		if l := d.launch; l == nil || v.writes.get(a.cell).last.time() < l.strandBegan {
			keep(v.reads.at(a.cell, v))
		}
	case Write:
		w := v.writes.at(a.cell, v)
		if old := v.value(a.cell); w.first == 0 || !d.apart(v, w.first) || !bytes.Equal(a.value, old) {
			if w.first.time() != d.now {
				copy(w.before[:], old)
			}
			w.first = now
		}
		w.last = now
	case AtomicLoad:
		keep(&v.atomics.at(a.cell, v).read)
	default:
		use := v.atomics.at(a.cell, v)
		if keep(&use.update); use.lastAt < d.launch.began {
			use.updates = 0
		}
		use.updates, use.lastAt = use.updates+1, d.now
		v.tally.Hottest = max(v.tally.Hottest, int64(use.updates))
	}
}

// checkValue makes sure that an element which is about to be read has a value, and the newest.
func (d *Device) checkValue(v *view, cell int) {
	v.unread = false
	if v.mayBeUnset {
		d.checkSet(v, cell)
	}
	if v.source != nil || v.rivals != nil {
		d.checkFresh(v, cell, nil)
	}
}

func (d *Device) checkSet(v *view, cell int) {
	changed := v.changed.get(cell)
	if changed != unset && (!v.isScratch() || changed.time() >= d.launch.unitBegan) {
		return
	}
	if v.isScratch() {
		d.launch.readUnset(v, cell)
		return
	}
	d.find(d.here(protocol.Uninitialised, v.label), func() (string, string) {
		return fmt.Sprintf("%s reads %s, which has no value yet: its memory was taken uninitialised%s", d.who(), v.element(cell), d.onLine(v.unsetBy, d.At.Site)),
			"write each element before it is read"
	})
}

func (d *Device) outOfReach(a *access) {
	v := a.view
	if d.launch == nil {
		d.halt(d.here(protocol.HostAccess, v.label), func() (string, string) {
			return fmt.Sprintf("host code %s %s, which is in DeviceSpace, out of the host's reach", a.op.verb(), v.element(a.cell)),
				"use a mirror from MirrorView on the host, and move the elements with par.DeepCopy"
		})
	}
	d.halt(d.here(protocol.DeviceAccess, v.label), func() (string, string) {
		cure := "par.DeepCopy it to a View in the default space, and use that in the kernel"
		if v.source != nil {
			cure = fmt.Sprintf("it is a mirror, so use %v itself in the kernel", v.source)
		}
		return fmt.Sprintf("%s %s %s, which is in HostSpace, out of a GPU's reach", d.who(), a.op.verb(), v.element(a.cell)), cure
	})
}

// who names the running strand.
func (d *Device) who() string {
	if l := d.launch; l != nil {
		return fmt.Sprintf("%s of %v", l.grid.name(l.strandID), l.operation)
	}
	return "host code"
}
