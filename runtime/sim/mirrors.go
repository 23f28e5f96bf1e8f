package sim

import (
	"bytes"
	"fmt"
	"slices"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// mirroring ties a mirror to its source.
//
// On a CPU, a View and its MirrorView are one memory. So reading one where the other has a newer value that
// differs is a mistake for certain. A Mirror is separate everywhere and may be kept as it was, so it is
// suspected only if it is read while nothing has ever been put in it, or in its source.
type mirroring struct {
	source *view
	// offset is the source's cell for the mirror's first.
	offset  int
	aliases bool
	dual    bool
	// rivals are the mirrors that have changes of their own.
	rivals []*view
	// kept holds host memory that the other side compares itself with, or has yet to be given.
	keptSource, keptSelf *core.Allocation
	// suspicion is a read of a View that was never filled. It is dropped if the program goes on to write there.
	suspicion *suspicion
	// backward is a copy over a Fill, from a Mirror that was never filled. That is a way to clear a View, unless the Mirror is then read for results.
	backward *suspicion
	// filled is the last Fill or Realloc, and copied the last DeepCopy to it.
	filled, copied stamp
}

type suspicion struct {
	cause
	what, cure string
}

func (s *suspicion) describe() (what, cure string) { return s.what, s.cure }

// maxRivals bounds the cost of reading a View whose mirrors are made, changed and dropped in a loop.
const maxRivals = 4

// Mirrored ties a new mirror to its source. Aliases says that on a CPU it would have been the source itself.
func (d *Device) Mirrored(mirror, source core.Handle, aliases bool) {
	if !slices.Equal(mirror.Strides(), source.Strides()) {
		return
	}
	m, s := viewOf(mirror.Header().Memory), viewOf(source.Header().Memory)
	m.source, m.offset, m.aliases = s, s.cellAt(source.Header().Data), aliases
	if s.space == core.Host && aliases {
		m.keptSource = source.Header().Memory
	}
}

// Paired is told of the sides of a DualView, whenever they may be new.
func (d *Device) Paired(device, host core.Handle) {
	if memory := host.Header().Memory; memory != nil && memory != device.Header().Memory {
		if viewOf(memory).source == nil {
			d.Mirrored(host, device, true)
		}
		viewOf(memory).dual = true
	}
}

// noteChange is told that some of a View's elements have new values.
func (d *Device) noteChange(v *view, memory *core.Allocation) {
	v.lastChange, v.unread, v.wiped = d.stamp(), true, nil
	if d.At.Site.kernel = ""; d.launch != nil {
		d.At.Site.kernel = d.launch.label
	}
	if s := v.source; s != nil && !slices.Contains(s.rivals, v) {
		if v.aliases {
			v.keptSelf = memory
		}
		s.rivals = append(s.rivals[max(0, len(s.rivals)-maxRivals+1):], v)
	}
}

// reconcile is told that a mirror and its source have been made equal.
func (m *view) reconcile() {
	s := m.source
	if s.rivals = slices.DeleteFunc(s.rivals, func(rival *view) bool { return rival == m }); len(s.rivals) == 0 {
		s.rivals = nil
	}
}

// checkFresh looks for a newer value of an element that is being read, or copied to the View into.
func (d *Device) checkFresh(v *view, cell int, into *view) {
	if v.source != nil {
		d.compare(v, cell, v.source, cell+v.offset, v, into)
	}
	for _, m := range v.rivals {
		if at := cell - m.offset; at >= 0 && at < m.cells {
			d.compare(v, cell, m, at, m, into)
		}
	}
}

// compare checks a cell of v against the same element of its twin. One of the two is the mirror.
func (d *Device) compare(v *view, cell int, twin *view, twinCell int, mirror, into *view) {
	if !mirror.aliases && v.lastChange != 0 {
		return
	}
	if s := v.backward; s != nil && twin != into {
		v.backward = nil
		d.find(s.cause, s.describe)
	}
	newer := twin.changed.get(twinCell)
	if newer.time() <= v.changed.get(cell).time() {
		return
	}
	switch {
	case mirror.aliases && bytes.Equal(v.value(cell), twin.value(twinCell)):
	case twin == into && (mirror.aliases || twin.unread):
		d.reportBackwardCopy(v, twin, twinCell, newer, mirror)
	case mirror.aliases:
		d.reportStale(v, cell, twin, newer, mirror, into)
	case into == nil && v.suspicion == nil:
		what, cure := d.describeStale(v, cell, twin, newer, mirror, into)
		v.suspicion = &suspicion{cause{protocol.UnfilledMirror, d.At.Site, d.siteOf(newer), v.label}, what, cure}
		d.suspects = append(d.suspects, v)
	}
}

// confirmSuspects reports the Views that were read, and not then written, while they had never been filled.
func (d *Device) confirmSuspects() {
	for _, v := range d.suspects {
		if s := v.suspicion; s != nil {
			d.find(s.cause, s.describe)
		}
		v.suspicion = nil
	}
	d.suspects = nil
}

func (d *Device) reportStale(v *view, cell int, twin *view, newer stamp, mirror, into *view) {
	kind := protocol.StaleMirror
	if mirror.dual {
		kind = protocol.StaleDualView
	} else if v.lastChange == 0 {
		kind = protocol.UnfilledMirror
	}
	d.find(cause{kind, d.At.Site, d.siteOf(newer), v.label}, func() (string, string) { return d.describeStale(v, cell, twin, newer, mirror, into) })
}

// changedBy says who gave a View a newer value, and where.
func (d *Device) changedBy(twin *view, newer stamp) string {
	site := d.siteOf(newer)
	switch where := d.onLine(site, d.At.Site); {
	case site.kernel != "":
		return fmt.Sprintf("kernel %q wrote to %v%s", site.kernel, twin, where)
	case newer == twin.filled:
		return fmt.Sprintf("%v was filled or reallocated%s", twin, where)
	default:
		return fmt.Sprintf("%v was written%s", twin, where)
	}
}

func (d *Device) describeStale(v *view, cell int, twin *view, newer stamp, mirror, into *view) (what, cure string) {
	who, state := d.who(), "is out of date"
	if into != nil {
		who = "this copy"
	}
	if v.lastChange == 0 && !mirror.dual {
		state = "was never filled"
	}
	what = fmt.Sprintf("%s reads %s, which %s: %s, and nothing has copied that across", who, v.element(cell), state, d.changedBy(twin, newer))
	switch {
	case mirror.dual && v == mirror:
		return what, "a DualView never notices a write, so call ModifyDevice after changing that side, and SyncHost on the whole DualView before this"
	case mirror.dual:
		return what, "a DualView never notices a write, so call ModifyHost after changing that side, and SyncDevice on the whole DualView before this"
	case v == mirror && v.lastChange == 0:
		return what, "making a mirror copies no elements, so call par.DeepCopy(mirror, view) first, or use MirrorViewAndCopy"
	case v != mirror && mirror.aliases && newer == mirror.copied:
		return what, "on a CPU a MirrorView is the View itself, which that copy would have overwritten, so give each View a mirror of its own"
	case v == mirror:
		return what, "call par.DeepCopy(mirror, view) first; to keep the old values, use Mirror, since on a CPU a MirrorView is the View itself"
	}
	return what, "call par.DeepCopy(view, mirror) after filling the mirror, and before this"
}

func (d *Device) reportBackwardCopy(from, to *view, cell int, newer stamp, mirror *view) {
	c := cause{protocol.BackwardCopy, d.At.Site, d.siteOf(newer), to.label}
	if mirror.dual {
		c.kind = protocol.StaleDualView
	}
	describe := func() (string, string) {
		what := fmt.Sprintf("this copy overwrites %s with an older value from %v: %s, and that is lost", to.element(cell), from, d.changedBy(to, newer))
		switch {
		case mirror.dual:
			return what, "change one side of a DualView at a time, mark that side, and sync before changing the other"
		case !mirror.aliases || from.lastChange == 0:
			return what, "par.DeepCopy takes its destination first, so swap the arguments"
		case newer == to.filled:
			return what, "on a CPU a MirrorView is the View itself, and would have been wiped with it, so use Mirror for a copy that must last"
		}
		return what, "par.DeepCopy takes its destination first; if the older values are wanted, keep them in a Mirror, since on a CPU a MirrorView is the View itself"
	}
	if from != mirror || mirror.aliases || newer != to.filled {
		d.find(c, describe)
	} else if from.backward == nil {
		what, cure := describe()
		from.backward = &suspicion{c, what, cure}
	}
}
