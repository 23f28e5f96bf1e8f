package sim

import (
	"fmt"
	"unsafe"

	"stride/runtime/protocol"
)

// Group is who share a nested range, as par numbers them.
type Group int

// The groups.
const (
	TeamThreads Group = iota
	ThreadLanes
	TeamLanes
)

func (g Group) hasThreads() bool { return g != ThreadLanes }
func (g Group) hasLanes() bool   { return g != TeamThreads }

func (g Group) String() string {
	return [...]string{"TeamThreadRange", "ThreadVectorRange", "TeamVectorRange"}[g]
}

// Range has the layout of par's NestedRange.
type Range struct {
	Among      Group
	Begin, End int
}

// member is the running strand, or nil in a rehearsal, where one strand does the work of all.
func (d *Device) member() *strand {
	if d.launch == nil || d.rehearsal != nil {
		return nil
	}
	return d.launch.strand
}

// TeamRank is the running thread's.
func (d *Device) TeamRank() int {
	if d.launch == nil || d.launch.strand == nil {
		return 0
	}
	d.launch.strand.knowsRank = true
	return d.launch.strand.thread
}

// TeamSize is the running team's.
func (d *Device) TeamSize() int {
	if s := d.member(); s != nil {
		s.knowsSize = true
	}
	if d.launch == nil {
		return 1
	}
	return max(1, d.launch.grid.threads)
}

// Barrier waits for the whole team.
func (d *Device) Barrier() {
	if d.member() != nil {
		d.meet(meeting{wholeTeam: true, name: "barrier"}, d.At)
	}
}

// placeIn gives a strand's rank in a group, and the group's size.
func (l *launch) placeIn(g Group, s *strand) (rank, size int) {
	switch g {
	case TeamThreads:
		return s.thread, l.grid.threads
	case ThreadLanes:
		return s.lane, l.grid.lanes
	}
	return s.thread*l.grid.lanes + s.lane, len(l.strands)
}

// split does work that the strand does not share with the rest of a group.
func (d *Device) split(s *strand, g Group, work func()) {
	threads, lanes := s.splitsThreads, s.splitsLanes
	s.splitsThreads, s.splitsLanes = threads || g.hasThreads(), lanes || g.hasLanes()
	d.launch.notePattern(d.At.Site)
	watch := s.watchUpdate()
	work()
	watch.end(s, g)
	s.splitsThreads, s.splitsLanes = threads, lanes
}

func (d *Device) checkNesting(s *strand, g Group) {
	l := d.launch
	if g.hasThreads() && s.splitsThreads && l.grid.threads > 1 || g.hasLanes() && s.splitsLanes && l.grid.lanes > 1 {
		d.halt(d.here(protocol.BadNesting, ""), func() (string, string) {
			return fmt.Sprintf("this %v in %v is inside a range or a single that has already divided the same threads or lanes, so most of its iterations would never run", g, l.operation),
				"the only nesting is a ThreadVectorRange in a TeamThreadRange; use an ordinary for loop here"
		})
	}
}

// deal runs the strand's iterations of a range, which are dealt out in rounds, and reports whether it had any.
func (d *Device) deal(s *strand, r Range, at Place, iterate func(index unsafe.Pointer)) (active bool) {
	rank, size := 0, 1
	run := func() {
		// Counting what is left cannot overflow, as an index could.
		for round, left := 0, r.End-r.Begin-rank; r.Begin < r.End && left > 0; round, left = round+1, left-size {
			d.index = r.End - left
			d.At, active = Place{Site: at.Site, Path: Mix(at.Path, uint64(round))}, true
			iterate(unsafe.Pointer(&d.index))
		}
	}
	if s == nil {
		run()
		return active
	}
	d.At = at
	d.checkNesting(s, r.Among)
	rank, size = d.launch.placeIn(r.Among, s)
	d.split(s, r.Among, run)
	return active
}

// NestedFor runs the strand's share of a range. A thread's lanes wait for each other afterwards, but its threads do not.
func (d *Device) NestedFor(r Range, body Body) {
	s, at := d.member(), d.At
	iterate := func(index unsafe.Pointer) { body.Call(index, nil, false) }
	if s == nil {
		d.deal(nil, r, at, iterate)
		return
	}
	outputs := s.outputs
	d.deal(s, r, at, iterate)
	if d.notePartials(s, r, body, at, outputs); r.Among.hasLanes() {
		d.meet(meeting{name: "vector range"}, at)
	}
}

// Single calls a body on the first strand of a group. Only a thread's lanes wait for each other, before and after.
func (d *Device) Single(g Group, body Body) {
	s, at := d.member(), d.At
	if s == nil {
		body.Call(nil, nil, false)
		return
	}
	d.meet(meeting{name: "single"}, at)
	if rank, _ := d.launch.placeIn(g, s); rank == 0 {
		d.At = at
		d.checkPartials(s, g, body)
		d.split(s, g, func() { body.Call(nil, nil, false) })
	}
	d.meet(meeting{name: "single"}, at)
}

// Broadcast is Single for a body that sets the value at result, which move then gives to the rest of the group.
func (d *Device) Broadcast(g Group, body Body, result unsafe.Pointer, move func(to, from unsafe.Pointer)) {
	s, at := d.member(), d.At
	if d.Single(g, body); s == nil {
		return
	}
	d.meet(meeting{wholeTeam: g.hasThreads(), name: "broadcast", value: result, settle: func(members []strand) {
		for i := range members {
			move(members[i].meeting.value, members[0].meeting.value)
		}
	}}, at)
	s.received(g)
}
