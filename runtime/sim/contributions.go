package sim

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"stride/runtime/protocol"
)

// On a CPU a team has one thread with one lane, which hides two mistakes. What should be contributed once
// is contributed by every strand; or each strand has a part of a result, and only the first one's is used.

// history is what tells a strand's own contribution from one that the others repeat.
type history struct {
	// trail is a hash of the elements that it has used outside the ranges that divide the threads.
	trail uint64
	// hasData says that it has read a View there, or been given a result. hasTotal says that the whole team was.
	hasData, hasTotal    bool
	knowsRank, knowsSize bool
	// individual says that its variables may differ from the others' in some further way.
	individual bool
	// guarded says that it changed its running value where the threads were divided, and ownLane where the lanes were.
	guarded, ownLane bool
	partials         []partial
	// outputs counts its writes, and outputsBefore those before its last NestedFor that assigned to variables.
	outputs, outputsBefore int
	// ownOutputs counts those that it made outside the ranges that divide the threads.
	ownOutputs int
}

// A partial is a variable that the iterations of a NestedFor assigned to, so that each strand's has a part.
type partial struct {
	Variable
	among Group
	site  *Site
	// ownOutputs is the strand's count at the time. A later write may have passed the part on.
	ownOutputs int
}

// contributions are the atomic additions of the running team, by their paths.
type contributions struct{ adds map[uint64]addition }

type addition struct {
	thread  int
	address unsafe.Pointer
	operand uint64
	history
}

func (s *strand) note(a *access, address unsafe.Pointer) {
	if !s.splitsThreads {
		s.trail, s.hasData = Mix(s.trail, uint64(uintptr(address))), s.hasData || a.op == Read
	}
	if a.op.changes() {
		if s.outputs++; !s.splitsThreads {
			s.ownOutputs++
		}
	}
	s.individual = s.individual || a.op >= AtomicLoad && !s.splitsLanes
}

// received is told that a group has shared a result, after which its partials may have served their end.
func (s *strand) received(g Group) {
	s.hasData, s.partials = true, nil
	s.hasTotal = s.hasTotal || g.hasThreads()
}

// repeats reports whether two threads that contribute the same value came by it in the same way.
// A constant is taken for a count of the threads, and what may depend on the rank or the team's size for a share.
func (h *history) repeats(other *history) bool {
	return h.trail == other.trail && h.hasData && !h.individual && !h.guarded && !h.knowsSize && !h.knowsRank
}

// An updateWatch sees whether a range or a single changes the strand's running value.
type updateWatch uint64

func hashOf(value []byte) (hash uint64) {
	for _, b := range value {
		hash = Mix(hash, uint64(b))
	}
	return hash
}

func (s *strand) watchUpdate() updateWatch {
	if len(s.update) == 0 {
		return 0
	}
	return updateWatch(hashOf(s.update))
}

func (w updateWatch) end(s *strand, g Group) {
	if s.watchUpdate() != w {
		s.guarded, s.ownLane = s.guarded || g.hasThreads(), s.ownLane || g.hasLanes()
	}
}

// collect joins the running value of each thread's first lane into a team reduction's total.
func (d *Device) collect(r *Reducer, total []byte) {
	l := d.launch
	d.At = Place{Site: d.storeSite(l.place.Site, l.body)}
	for i := 0; i < len(l.strands); i += l.grid.lanes {
		lanes := l.strands[i:][:l.grid.lanes]
		for k := 1; k < len(lanes); k++ {
			if s := &lanes[k]; s.ownLane || s.hasOwnPart(r, s.update, lanes[0].update) {
				d.reportLostLanes()
				break
			}
		}
		r.join(total, lanes[0].update)
	}
	if l.grid.threads == 1 {
		return
	}
	first, last, other := &l.strands[0], &l.strands[len(l.strands)-l.grid.lanes], &l.strands[len(l.strands)-2*l.grid.lanes]
	if !last.repeats(&other.history) || !bytes.Equal(last.update, other.update) || !bytes.Equal(last.update, first.update) {
		return
	}
	twice := bytes.Clone(last.update)
	if r.join(twice, last.update); !bytes.Equal(twice, last.update) {
		d.find(d.here(protocol.RepeatedContribution, ""), func() (string, string) {
			return fmt.Sprintf("all %d threads of team %d in %v contribute the same value, %s, so it is counted %[1]d times",
					l.grid.threads, last.handle.leagueRank, l.operation, r.format(last.update)),
				"every thread runs the code outside nested ranges, so wrap the update in team.SinglePerTeam"
		})
	}
}

// hasOwnPart reports whether a lane's running value holds something that the first lane's does not.
func (s *strand) hasOwnPart(r *Reducer, value, first []byte) bool {
	return s.individual && !r.isIdentity(value) && !bytes.Equal(value, first)
}

func (d *Device) reportLostLanes() {
	d.find(d.here(protocol.LostContribution, ""), func() (string, string) {
		return fmt.Sprintf("the lanes of a thread in %v each add a part to this running value, but only the first lane's is counted", d.launch.operation),
			"total the vector range with par.NestedReduce, and contribute its result"
	})
}

// Adding is told of an AtomicAdd's operand, before its Access.
func (d *Device) Adding(address unsafe.Pointer, operand []byte) {
	s, l := d.member(), d.launch
	if s == nil || s.splitsLanes || s.splitsThreads && l.grid.lanes == 1 {
		return
	}
	if l.adds == nil {
		l.adds = map[uint64]addition{}
	}
	mine := addition{s.thread, address, hashOf(operand), s.history}
	earlier, seen := l.adds[d.At.Path]
	l.adds[d.At.Path] = mine
	if !seen || earlier.address != address || earlier.operand != mine.operand {
		return
	}
	count, who, cure := l.grid.lanes, "lanes of a thread", "every lane runs the code outside vector ranges, so wrap it in team.SinglePerThread"
	if earlier.thread != s.thread {
		count, who, cure = l.grid.threads, "threads of a team", "every thread runs the code outside nested ranges, so wrap it in team.SinglePerTeam"
	}
	// Threads that use the old value are each drawing a ticket, unless it is room for their team's total that they claim.
	draws := d.At.ResultUsed && !s.hasTotal
	if earlier.thread == s.thread && !s.individual || earlier.thread != s.thread && !s.splitsThreads && !draws && s.repeats(&earlier.history) {
		d.find(d.here(protocol.RepeatedContribution, ""), func() (string, string) {
			return fmt.Sprintf("all %d %s in %v make this same atomic addition, so it is counted %[1]d times", count, who, l.operation), cure
		})
	}
}

// notePartials is told of a NestedFor that has run, and of the strand's outputs before it.
func (d *Device) notePartials(s *strand, r Range, body Body, at Place, outputs int) {
	rank, size := d.launch.placeIn(r.Among, s)
	if !body.MayWriteCaptures || size == 1 {
		return
	}
	if s.individual, s.outputsBefore = true, outputs; rank > 0 || r.End-r.Begin < 2 {
		return
	}
	for _, variable := range body.Captures.Variables(true) {
		const most = 8
		if p := (partial{variable, r.Among, at.Site, s.ownOutputs}); !slices.Contains(s.partials, p) {
			s.partials = append(s.partials[max(0, len(s.partials)-most):], p)
		}
	}
}

// checkPartials is told of a single that the strand is about to run for a group.
func (d *Device) checkPartials(s *strand, g Group, body Body) {
	s.partials = slices.DeleteFunc(s.partials, func(p partial) bool {
		lost := p.ownOutputs == s.ownOutputs && (g.hasThreads() || p.among.hasLanes()) && slices.Contains(body.Captures.Variables(false), p.Variable)
		if lost {
			d.reportLostPart(p, "the single"+d.onLine(d.At.Site, p.site))
		}
		return lost
	})
}

// checkIdleParts looks, as a team ends, for parts that only the thread which asked for its rank did anything with.
func (d *Device) checkIdleParts(r *Reducer) {
	l := d.launch
	acted := func(s strand) bool { return s.outputs > s.outputsBefore || r != nil && !r.isIdentity(s.update) }
	first := &l.strands[0]
	if last := len(first.partials) - 1; last >= 0 && first.partials[last].among.hasThreads() && first.knowsRank && acted(*first) &&
		l.grid.threads > 1 && !slices.ContainsFunc(l.strands[l.grid.lanes:], acted) {
		d.reportLostPart(first.partials[last], "thread 0, which alone goes on to use it,")
	}
}

func (d *Device) reportLostPart(p partial, user string) {
	d.find(cause{kind: protocol.LostContribution, site: p.site, subject: p.Name}, func() (string, string) {
		return fmt.Sprintf("each thread and lane of %v has its own %s, to which this %v assigns, so %s sees only the first one's part",
				d.launch.operation, p.Name, p.among, user),
			"use par.NestedReduce, which gives all of them the total"
	})
}
