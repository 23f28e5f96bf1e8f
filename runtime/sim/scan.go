package sim

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// Scan runs each iteration twice, as a GPU does: once to learn its contribution, and once with the total before it.
// It sets the value at result to the total, and waits for the instance.
func (d *Device) Scan(label string, p *core.Policy, r *Reducer, body Body, result unsafe.Pointer) {
	d.run(core.Scan, label, p, func(*launch) {
		total, alone, update := newValue(r.Identity), newValue(r.Identity), newValue(r.Identity)
		d.checkIdentity(r)
		d.eachIteration(func(index unsafe.Pointer) {
			at := d.At
			d.firstPass(r, body, index, alone)
			copy(update, total)
			d.finalPass(r, body, index, update, alone, at)
			r.join(total, alone)
		})
		copy(bytesAt(result, len(total)), total)
	})
	d.Wait(p.Work.Instance)
}

// firstPass sets alone to an iteration's contribution.
func (d *Device) firstPass(r *Reducer, body Body, index unsafe.Pointer, alone []byte) {
	at := d.At
	copy(alone, r.Identity)
	writes, ok := d.rehearse(func() { body.Call(index, addressOf(alone), false) })
	if !ok { // so that the program sees why
		copy(alone, r.Identity)
		body.Call(index, addressOf(alone), false)
		d.At = at
	}
	// Scratch may serve it as working memory.
	if i := slices.IndexFunc(writes, func(w rehearsedWrite) bool { return !w.view.isScratch() }); i >= 0 {
		w := writes[i]
		d.find(cause{kind: protocol.ScanWrite, site: w.site, subject: w.view.label}, func() (string, string) {
			return fmt.Sprintf("%s writes %s in a pass that is not the final one, where the running value is only a part of the total", d.who(), w.view.element(w.cell)),
				"a scan may run each iteration several times, so write results only if final is true"
		})
	}
}

// finalPass runs an iteration on update, which holds the total before it, and checks that it contributes the same again.
func (d *Device) finalPass(r *Reducer, body Body, index unsafe.Pointer, update, alone []byte, at Place) {
	number, before, want := *(*int)(index), newValue(update), newValue(update)
	r.join(want, alone)
	d.At = at
	body.Call(index, addressOf(update), true)
	if d.launch.badIdentity || r.agrees(update, want, before, alone) {
		return
	}
	d.find(cause{kind: protocol.ScanMismatch, site: d.storeSite(at.Site, body)}, func() (string, string) {
		what := fmt.Sprintf("iteration %d of the scan in %v contributes %s in its first pass, so in its final pass a running value of %s should become %s, and not %s",
			number, d.launch.operation, r.format(alone), r.format(before), r.format(want), r.format(update))
		if bytes.Equal(update, alone) && !body.OnlyAdds {
			return what, "combine into the running value, as in *update += x, and do not replace it"
		}
		return what, "contribute the same in every pass: keep the update outside the test of final, and in a scan in place, read the element before overwriting it"
	})
}

// NestedScan scans a range in rounds, in each of which every member of the group has one iteration.
func (d *Device) NestedScan(span Range, r *Reducer, body Body, result unsafe.Pointer) {
	s, at := d.member(), d.At
	total := bytesAt(result, len(r.Identity))
	if copy(total, r.Identity); s == nil {
		d.deal(nil, span, at, func(index unsafe.Pointer) { body.Call(index, result, true) })
		return
	}
	rank, size := d.launch.placeIn(span.Among, s)
	part := &scanPart{total: total, alone: newValue(r.Identity), before: newValue(r.Identity)}
	m := meeting{wholeTeam: span.Among.hasThreads(), name: "nested scan", value: unsafe.Pointer(part)}
	if rank == 0 {
		d.checkIdentity(r)
		m.settle = func(members []strand) { settleScan(members, span.Among, r) }
	}
	for round, left := 0, span.End-span.Begin; span.Begin < span.End && left > 0; round, left = round+1, left-size {
		first, here := span.End-left, Place{Site: at.Site, Path: Mix(at.Path, uint64(round))}
		rest := Range{span.Among, first, first + min(left, size)}
		m.active = d.deal(s, rest, here, func(index unsafe.Pointer) { d.firstPass(r, body, unsafe.Pointer(new(*(*int)(index))), part.alone) })
		d.meet(m, at)
		d.deal(s, rest, here, func(index unsafe.Pointer) { d.finalPass(r, body, index, part.before, part.alone, d.At) })
	}
	if span.Among.hasLanes() {
		d.meet(meeting{name: "nested scan"}, at)
	}
	s.received(span.Among)
}

// A scanPart is a strand's contribution to a round of a scan, and what it learns of the others'.
type scanPart struct{ alone, before, total []byte }

func settleScan(members []strand, among Group, r *Reducer) {
	partOf := func(i int) *scanPart { return (*scanPart)(members[i].meeting.value) }
	total := partOf(0).total
	for i := range members {
		if lane := members[i].lane; lane > 0 && !among.hasLanes() {
			copy(partOf(i).before, partOf(i-lane).before)
		} else if copy(partOf(i).before, total); members[i].meeting.active {
			r.join(total, partOf(i).alone)
		}
	}
	for i := range members {
		copy(partOf(i).total, total)
	}
}
