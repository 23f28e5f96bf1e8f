package sim

import (
	"bytes"
	"fmt"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// Reduce runs a reduction, and calls deliver with the total while it is still the kernel's turn.
// Unless the total goes to a View, it then waits for the instance.
func (d *Device) Reduce(label string, p *core.Policy, r *Reducer, body Body, intoView bool, deliver func(total unsafe.Pointer)) {
	d.run(core.Reduce, label, p, func(l *launch) {
		total := newValue(r.Identity)
		d.checkIdentity(r)
		if d.audit(r, body, l.grid.units(), d.rehearsedUnit(body)); l.team != nil {
			d.eachTeam(body, r, total)
		} else {
			d.eachIteration(func(index unsafe.Pointer) { body.Call(index, addressOf(total), false) })
		}
		d.flushWarp()
		d.switchTo(0)
		// The result is stored when all the iterations have ended.
		l.position, l.lane, d.At = position{l.began, d.now, d.now, d.now, d.now}, 0, l.place
		deliver(addressOf(total))
	})
	if !intoView {
		d.Wait(p.Work.Instance)
	}
}

// PrivateArray is the header of a View through which a body updates the running values of an array reduction.
func PrivateArray(label string) core.Header {
	memory := core.Unlisted(label+" partials", core.Device)
	memory.Shadow = &view{kind: private}
	return core.Header{Memory: memory}
}

// rehearsedUnit runs an iteration of the launch, or one thread that does all the work of a team.
func (d *Device) rehearsedUnit(body Body) rehearsed {
	l := d.launch
	return rehearsed{
		run: func(unit int, update []byte) {
			var index core.Index
			if d.At = (Place{Site: l.place.Site}); l.team != nil {
				l.strand = &strand{}
				l.enter(l.strand, unit)
				body.Call(unsafe.Pointer(&l.strand.handle), addressOf(update), false)
			} else if l.grid.index(unit, &index) {
				body.Call(unsafe.Pointer(&index), addressOf(update), false)
			}
		},
		name: func(unit int) string {
			if l.team != nil {
				return fmt.Sprintf("team %d", unit)
			}
			return l.grid.name(unit)
		},
	}
}

// rehearsed is the units of a reduction.
type rehearsed struct {
	run  func(unit int, update []byte)
	name func(unit int) string
}

// storeSite is where a body that is called from a site assigns to its running value, as far as is known.
func (d *Device) storeSite(caller *Site, body Body) *Site {
	if _, isOwn := d.locate(body.Store); isOwn {
		return d.Callee(caller, body.Store)
	}
	return caller
}

func (d *Device) checkIdentity(r *Reducer) {
	if r.IsSum || len(r.Identity) == 0 {
		return
	}
	twice := newValue(r.Identity)
	_, ok := d.rehearse(func() { r.Join(addressOf(twice), addressOf(newValue(r.Identity))) })
	if ok && !r.agrees(twice, r.Identity, r.Identity, r.Identity) {
		d.launch.badIdentity = true
		d.find(d.here(protocol.BadIdentity, ""), func() (string, string) {
			return fmt.Sprintf("the reducer's Identity, %s, is not neutral: joining it to itself gives %s, and every thread of %v starts from it",
					r.format(r.Identity), r.format(twice), d.launch.operation),
				"start from a value that Join leaves out, such as 0 for a sum, and apply any offset to the result"
		})
	}
}

// audit checks that each unit combines into a running value just what it would contribute by itself, and does nothing else with it.
func (d *Device) audit(r *Reducer, body Body, units int, rehearsed rehearsed) {
	if r.IsSum && body.OnlyAdds || len(r.Identity) == 0 || d.launch.badIdentity {
		return
	}
	caller := d.At.Site
	running, alone, got, want := newValue(r.Identity), newValue(r.Identity), newValue(r.Identity), newValue(r.Identity)
	reversed := newValue(r.Identity) // which differs from want where a tie goes the other way
	lawful := func(unit int) bool {
		d.spend(1 + len(running)/elementsPerStep)
		copy(alone, r.Identity)
		aloneWrites, ok := d.rehearse(func() { rehearsed.run(unit, alone) })
		if !ok {
			return true
		}
		if r.isIdentity(running) {
			copy(running, alone)
			return true
		}
		copy(got, running)
		copy(want, running)
		copy(reversed, alone)
		writes, ok := d.rehearse(func() {
			rehearsed.run(unit, got)
			r.join(want, alone)
			r.join(reversed, running)
		})
		switch w := firstDifference(aloneWrites, writes); {
		case !ok:
		case w != nil:
			d.reportLeak(w)
			return false
		case !r.agreesEitherWay(got, want, reversed, running, alone):
			d.reportMisuse(r, body, d.storeSite(caller, body), rehearsed.name(unit), running, alone, got, want)
			return false
		default:
			copy(running, want)
		}
		return true
	}
	first := -1
	pace := pace{spentBefore: d.spent}
	for unit := range units {
		if pace.check(d, unit, units); !lawful(unit) {
			return
		}
		if first < 0 && !r.isIdentity(alone) {
			first = unit
		}
	}
	// The first to contribute has yet to meet a running value. With rising data, only it shows that a maximum is overwritten.
	if first >= 0 && units > 1 {
		lawful(first)
	} else if first < 0 && units > 0 {
		for _, probe := range r.probes() {
			if copy(running, probe); !lawful(units - 1) {
				return
			}
		}
	}
}

func (d *Device) reportLeak(w *rehearsedWrite) {
	d.find(cause{kind: protocol.ReductionMisuse, site: w.site, subject: w.view.label}, func() (string, string) {
		return fmt.Sprintf("what %v writes to %s depends on its running value, which holds only the part of whichever iterations one thread happened to run",
				d.launch.operation, w.view.element(w.cell)),
			"use par.Scan for running totals, par.MinLoc or par.MaxLoc for where an extreme lies, and the reduction's result for the rest"
	})
}

func (d *Device) reportMisuse(r *Reducer, body Body, site *Site, unit string, running, alone, got, want []byte) {
	d.find(cause{kind: protocol.ReductionMisuse, site: site}, func() (string, string) {
		evidence := fmt.Sprintf("%s contributes %s, so a running value of %s should become %s, and not %s", unit, r.format(alone), r.format(running), r.format(want), r.format(got))
		switch {
		case r.IsSum && body.Compares && (bytes.Equal(got, running) || bytes.Equal(got, alone)):
			return fmt.Sprintf("the body in %v keeps one value or the other, as for a maximum or a minimum, but the threads' results are added: %s", d.launch.operation, evidence),
				"use par.ReduceWith and the reducer that matches, such as par.Max or par.Min"
		case bytes.Equal(got, alone):
			return fmt.Sprintf("the body in %v discards the running value: %s", d.launch.operation, evidence),
				"combine into it as the reducer would, as in *update += x or *update = max(*update, x)"
		}
		return fmt.Sprintf("the body in %v does not combine values as its reducer does: %s", d.launch.operation, evidence),
			"each thread has a running value of its own, so only join this iteration's part to it, and choose the reducer that joins in the same way"
	})
}

// NestedReduce sets the value at result to a range's total, for all who share the range.
func (d *Device) NestedReduce(span Range, r *Reducer, body Body, result unsafe.Pointer) {
	s, at := d.member(), d.At
	if s != nil {
		d.auditNested(s, span, r, body)
	}
	copy(bytesAt(result, len(r.Identity)), r.Identity)
	active := d.deal(s, span, at, func(index unsafe.Pointer) { body.Call(index, result, false) })
	if s == nil {
		return
	}
	m := meeting{wholeTeam: span.Among.hasThreads(), name: "nested reduction", value: result, active: active}
	if rank, _ := d.launch.placeIn(span.Among, s); rank == 0 {
		m.settle = func(members []strand) { d.settleReduction(members, span.Among, r, body) }
	}
	d.meet(m, at)
	s.received(span.Among)
}

func (d *Device) auditNested(s *strand, span Range, r *Reducer, body Body) {
	at := d.At
	if rank, _ := d.launch.placeIn(span.Among, s); rank > 0 || s.lane > 0 || r.IsSum && body.OnlyAdds {
		return
	}
	if d.checkIdentity(r); body.MayWriteCaptures {
		d.gap(fmt.Sprintf("The nested reduction%s may change variables outside its body, so its use of its running value was not checked.", d.onLine(at.Site, at.Site)))
		return
	}
	d.launch.notePattern(at.Site)
	knowsRank := s.knowsRank
	d.audit(r, body, max(0, span.End-span.Begin), rehearsed{
		run: func(unit int, update []byte) {
			d.index, d.At = span.Begin+unit, at
			body.Call(unsafe.Pointer(&d.index), addressOf(update), false)
		},
		name: func(unit int) string { return fmt.Sprintf("iteration %d", span.Begin+unit) },
	})
	s.knowsRank = knowsRank
}

// settleReduction counts the first lane of each thread, unless the range is shared among lanes too.
func (d *Device) settleReduction(members []strand, among Group, r *Reducer, body Body) {
	valueOf := func(i int) []byte { return bytesAt(members[i].meeting.value, len(r.Identity)) }
	for i := 1; i < len(members) && !among.hasLanes(); i++ {
		if lane := members[i].lane; lane > 0 && members[i].hasOwnPart(r, valueOf(i), valueOf(i-lane)) {
			d.At.Site = d.storeSite(d.At.Site, body)
			d.reportLostLanes()
			break
		}
	}
	for i := 1; i < len(members); i++ {
		if members[i].meeting.active && (among.hasLanes() || members[i].lane == 0) {
			r.join(valueOf(0), valueOf(i))
		}
	}
	for i := 1; i < len(members); i++ {
		copy(valueOf(i), valueOf(0))
	}
}
