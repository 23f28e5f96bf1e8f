package sim

import (
	"bytes"
	"slices"
)

// A rehearsal is the writes of a body that runs only to be observed.
type rehearsal struct{ writes []rehearsedWrite }

type rehearsedWrite struct {
	view     *view
	cell     int
	site     *Site
	old, new []byte
}

func (r *rehearsal) record(a *access, site *Site) {
	if a.op.changes() {
		r.writes = append(r.writes, rehearsedWrite{a.view, a.cell, site, bytes.Clone(a.view.value(a.cell)), bytes.Clone(a.value)})
	}
}

// rehearse does work unchecked and uncounted, and then undoes its writes. It reports false if the work panicked.
func (d *Device) rehearse(work func()) (writes []rehearsedWrite, ok bool) {
	outer, at, r := d.rehearsal, d.At, &rehearsal{}
	d.rehearsal = r
	ok = d.engine.Attempt(work)
	d.rehearsal, d.At = outer, at
	for _, w := range slices.Backward(r.writes) {
		copy(w.view.value(w.cell), w.old)
	}
	return r.writes, ok
}

// firstDifference is a write that only one of two rehearsals made, or nil.
func firstDifference(a, b []rehearsedWrite) *rehearsedWrite {
	if len(a) < len(b) {
		a, b = b, a
	}
	for i := range a {
		if i >= len(b) || a[i].view != b[i].view || a[i].cell != b[i].cell || !bytes.Equal(a[i].new, b[i].new) {
			return &a[i]
		}
	}
	return nil
}
