package sim

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"stride/runtime/protocol"
)

type conflict struct {
	view         *view
	cell, strand int
	phase        time
}

// reportConflict tells of an access that is not ordered after an earlier one.
func (d *Device) reportConflict(a *access, earlier stamp, op Op) {
	l, v, other := d.launch, a.view, d.siteOf(earlier)
	if l == nil || earlier.time() < l.began {
		d.reportPending(a, earlier, op)
		return
	}
	// An update is one mistake, though both its read and its write conflict.
	this := conflict{v, a.cell, l.strandID, l.barrier}
	if l.conflict == this {
		return
	}
	l.conflict = this
	theirs := l.strandAt(earlier.time())
	l.excuseUnset(v, a.cell)
	kind, name := protocol.DataRace, "data race"
	if l.grid.sameTeam(l.strandID, theirs) && !l.grid.sameThread(l.strandID, theirs) && !l.repeatsUpdate(a) {
		kind, name = protocol.MissingBarrier, "missing barrier"
	}
	// The finding is placed at the read, if there is one, since that is what gets the wrong value.
	type party struct {
		strand int
		op     Op
		site   *Site
	}
	here, there := party{l.strandID, a.op, d.At.Site}, party{theirs, op, other}
	if op == Read {
		here, there = there, here
	}
	finding := d.find(cause{kind, here.site, there.site, v.label}, func() (string, string) {
		return fmt.Sprintf("%s in %v: %s %s %s here, and %s %s it%s, in no fixed order", name, l.operation,
			l.grid.name(here.strand), here.op.verb(), v.element(a.cell), l.grid.name(there.strand), there.op.verb(), d.onLine(there.site, here.site),
		), d.cureForRace(kind, a, op, theirs)
	})
	if finding != nil {
		d.replay = d.newReplay(a, theirs)
		finding.Race = d.replay.Race
	}
}

// repeatsUpdate reports whether another strand made this very read, and then wrote the element: they share a total, which no barrier would cure.
func (l *launch) repeatsUpdate(a *access) bool {
	read, wrote := a.view.reads.get(a.cell), a.view.writes.get(a.cell).last
	return a.op == Read && read.time() >= l.began && wrote.time() >= read.time() &&
		l.device.siteOf(read) == l.device.At.Site && l.strandAt(read.time()) == l.strandAt(wrote.time())
}

func (d *Device) cureForRace(kind protocol.FindingKind, a *access, op Op, theirs int) string {
	l := d.launch
	switch s := l.strand; {
	case kind == protocol.MissingBarrier && a.op == Write && op == Write:
		return "give each thread elements of its own, or write from one thread with team.SinglePerTeam; if one write is meant to come first, put team.Barrier() between them"
	case kind == protocol.MissingBarrier:
		return "put team.Barrier() between the two, since NestedFor and SinglePerTeam do not wait for the other threads"
	case s != nil && l.grid.sameThread(l.strandID, theirs) && !s.splitsLanes:
		return "every lane of a thread runs the code outside vector ranges, so wrap this in team.SinglePerThread"
	case s != nil && l.grid.sameTeam(l.strandID, theirs) && !s.splitsThreads && !s.splitsLanes:
		return "every thread of a team runs the code outside nested ranges, so wrap this in team.SinglePerTeam"
	case s != nil && l.grid.sameTeam(l.strandID, theirs):
		return "the iterations of a nested range run together, so use par.NestedReduce for a total, or par.AtomicAdd"
	case a.op > Write || op > Write:
		return "while any iteration uses an element atomically, all must; or read it in a later kernel"
	case l.repeatsUpdate(a):
		return "use par.Reduce for a total, or par.AtomicAdd or a ScatterView for elements that iterations share"
	case a.op == Write && op == Write:
		return "give each iteration elements of its own, or combine the values with a reduction or an atomic operation"
	}
	return "read from one View and write to another, or split the work into two kernels"
}

// checkStoreBack is told of each atomic access. It finds an update made of a load and a store, between which another strand's may come.
func (d *Device) checkStoreBack(a *access, address unsafe.Pointer) {
	l := d.launch
	switch {
	case !d.At.StoresBack && a.op == AtomicLoad:
		l.peeked = address
	case !d.At.StoresBack:
		l.mayHoldLock = l.mayHoldLock || d.At.ResultUsed
	case a.op == Swap && l.peeked == address && !l.mayHoldLock:
		other := a.view.atomics.get(a.cell).update
		if other.time() < l.began || !d.apart(a.view, other) || bytes.Equal(a.value, a.view.value(a.cell)) {
			return
		}
		d.find(d.here(protocol.DataRace, a.view.label), func() (string, string) {
			return fmt.Sprintf("data race in %v: %s reads %s and then writes it, and %s updates it%s, which may come between the two and be lost", l.operation,
					l.grid.name(l.strandID), a.view.element(a.cell), l.grid.name(l.strandAt(other.time())), d.onLine(d.siteOf(other), d.At.Site)),
				"the read and the write are each atomic, but the pair is not, so use one operation, such as par.AtomicAdd, par.AtomicMax or an atomic View's Add"
		})
	}
}

// reportPending tells of an access that conflicts with a launch or a copy which nothing has waited for.
func (d *Device) reportPending(a *access, earlier stamp, op Op) {
	o := d.pendingElsewhere(earlier.time())
	d.find(cause{protocol.MissingFence, d.At.Site, o.site, a.view.label}, func() (string, string) {
		who, cure := d.who(), "call par.Fence() first, since launches and DeepCopyOn return before their work is done"
		if d.launch == nil && d.instance != onHost {
			who = "this copy"
		}
		if d.instance != onHost {
			cure = "the two are on different instances, which run in any order, so fence that one first, or put both on one"
		}
		return fmt.Sprintf("missing fence: %s %s %s, but %v%s, which %s it, may still be running",
			who, a.op.verb(), a.view.element(a.cell), o, d.onLine(o.site, d.At.Site), op.verb()), cure
	})
}

// A replay gathers what the second party to a race goes on to do with the element.
type replay struct {
	*protocol.Race
	view         *view
	cell, strand int
}

func (d *Device) newReplay(a *access, theirs int) *replay {
	l, v := d.launch, a.view
	race := &protocol.Race{Element: fmt.Sprintf("%s(%s)", v.label, joined(v.index(a.cell), ", "))}
	if v.isScratch() {
		race.Element = fmt.Sprintf("scratch(%s)", joined(v.index(a.cell), ", "))
	}
	w, use, current := v.writes.get(a.cell), v.atomics.get(a.cell), number(a.kind, v.value(a.cell))
	madeBy := func(s stamp, strand int) bool {
		return s.time() >= l.began && (!v.isScratch() || s.time() >= l.unitBegan) && l.strandAt(s.time()) == strand
	}
	race.Initial = current
	if madeBy(w.first, theirs) || madeBy(w.last, theirs) {
		race.Initial = number(a.kind, w.before[:])
	} else if madeBy(use.update, theirs) {
		race.Initial = ""
	}
	type step struct {
		stamp
		op    Op
		value string
	}
	write := w.last
	if !madeBy(write, theirs) {
		write = w.first
	}
	steps := []step{{v.reads.get(a.cell), Read, race.Initial}, {use.read, AtomicLoad, race.Initial}, {write, Write, current}, {use.update, AtomicAdd, current}}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.time(), b.time()) })
	for side, strand := range []int{theirs, l.strandID} {
		race.Sides[side].Who = l.grid.name(strand)
		for _, s := range steps {
			if madeBy(s.stamp, strand) {
				race.Sides[side].Steps = append(race.Sides[side].Steps, protocol.RaceStep{Op: s.op.String(), Position: d.position(d.siteOf(s.stamp)), Value: s.value})
			}
		}
	}
	return &replay{race, v, a.cell, l.strandID}
}

func (r *replay) follow(d *Device, a *access) {
	const mostSteps = 4
	side := &r.Sides[1]
	if d.launch.strandID != r.strand || len(side.Steps) >= mostSteps {
		d.replay = nil
	} else if a.view == r.view && a.cell == r.cell {
		side.Steps = append(side.Steps, protocol.RaceStep{Op: a.op.String(), Position: d.position(d.At.Site), Value: number(a.kind, a.value)})
	}
}

// number prints a value, or gives nothing if it is not a real number.
func number(kind reflect.Kind, value []byte) string {
	if t := realType(kind); t != nil {
		return fmt.Sprint(reflect.NewAt(t, addressOf(value)).Elem())
	}
	return ""
}

func realType(kind reflect.Kind) reflect.Type {
	for _, zero := range []any{0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0} {
		if t := reflect.TypeOf(zero); t.Kind() == kind {
			return t
		}
	}
	return nil
}
