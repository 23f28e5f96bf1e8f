package sim

import (
	"fmt"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// team is the strands of a TeamPolicy's block. They serve each team of the league in turn.
type team struct {
	strands []strand
	body    Body
	scratchViews
	contributions
}

// A strand is one lane of one thread of a team.
type strand struct {
	thread, lane int
	handle       teamHandle
	scratch      scratchState
	update       []byte

	worker *worker
	// meeting is what it waits at, unless it has ended.
	meeting meeting
	// splitsThreads and splitsLanes say that it is in a range or a single, where the others of that group do something else.
	splitsThreads, splitsLanes bool
	history
}

// teamHandle has the layout of par's Team.
type teamHandle struct {
	leagueRank, leagueSize int
	scratch                *scratchState
}

// A meeting is a barrier, or a pattern that holds one. The zero meeting is the end of the kernel.
type meeting struct {
	site      *Site
	wholeTeam bool
	name      string
	// inside says that the strand came to it within a range or a single.
	inside bool
	// value is what the strand brings, and where it finds the result. Settle is called once, when all have come.
	value  unsafe.Pointer
	active bool
	settle func(members []strand)
}

// A worker is a coroutine that runs strands, one after another.
type worker struct {
	resume, pause func() bool
	stop          func()
}

func (d *Device) newTeam(l *launch) *team {
	t := &team{strands: make([]strand, l.grid.blockSize)}
	for i := range t.strands {
		t.strands[i] = strand{thread: i / l.grid.lanes, lane: i % l.grid.lanes}
	}
	t.scratchViews = d.newScratch(l.policy)
	return t
}

// enter readies a strand to run the kernel for a team.
func (l *launch) enter(s *strand, rank int) {
	*s = strand{thread: s.thread, lane: s.lane, update: s.update, scratch: l.stateOf(l.policy, s.thread)}
	s.handle = teamHandle{rank, l.grid.blocks, &s.scratch}
}

// eachTeam runs the league. For a reduction, it joins what each thread contributes into total.
func (d *Device) eachTeam(body Body, reducer *Reducer, total []byte) {
	l := d.launch
	l.body = body
	pace := pace{spentBefore: d.spent}
	for rank := range l.grid.blocks {
		pace.check(d, rank, l.grid.blocks)
		d.spend(teamStrandSteps * len(l.strands))
		for i := range l.strands {
			s := &l.strands[i]
			if l.enter(s, rank); reducer != nil {
				s.update = append(s.update[:0], reducer.Identity...)
			}
		}
		d.beginUnit(rank * len(l.strands))
		l.beginTeam()
		d.runTeam()
		d.checkIdleParts(reducer)
		if d.confirmUnset(); reducer != nil {
			d.collect(reducer, total)
		}
	}
	l.strand = nil
}

// runTeam takes each thread as far as the next barrier, until all have ended.
func (d *Device) runTeam() {
	l := d.launch
	for {
		l.barrier = d.now + 1
		for first := 0; first < len(l.strands); first += l.grid.lanes {
			if first%d.WarpLanes == 0 {
				d.flushWarp()
			}
			d.runThread(first)
		}
		if d.checkAllMeet(l.strands); !d.settle(l.strands) {
			return
		}
	}
}

// runThread takes the lanes of a thread through their own meetings, up to a barrier or their end.
func (d *Device) runThread(first int) {
	l := d.launch
	lanes := l.strands[first:][:l.grid.lanes]
	for l.threadBegan = d.now + 1; ; d.settle(lanes) {
		l.lanesMet = d.now + 1
		for i := range lanes {
			d.switchTo(lanes[i].handle.leagueRank*len(l.strands) + first + i)
			l.strand, l.strandBegan, l.lane = &lanes[i], d.now, (first+i)%d.WarpLanes
			d.resume(&lanes[i])
		}
		if m := &lanes[0].meeting; m.site == nil || m.wholeTeam {
			if slices.ContainsFunc(lanes, func(s strand) bool { return s.meeting.site != nil && !s.meeting.wholeTeam }) {
				d.checkAllMeet(lanes)
			}
			return
		}
		d.checkAllMeet(lanes)
	}
}

// settle holds the meeting that the members wait at, and reports false if they have ended instead.
func (d *Device) settle(members []strand) bool {
	m := &members[0].meeting
	if m.settle != nil {
		d.At = Place{Site: m.site}
		m.settle(members)
	}
	return m.site != nil
}

func (d *Device) resume(s *strand) {
	if s.worker == nil {
		s.worker = d.takeWorker()
	}
	s.meeting = meeting{}
	if s.worker.resume(); s.meeting.site == nil {
		d.idle, s.worker = append(d.idle, s.worker), nil
	}
}

func (d *Device) takeWorker() *worker {
	if last := len(d.idle) - 1; last >= 0 {
		w := d.idle[last]
		d.idle = d.idle[:last]
		return w
	}
	w := &worker{}
	w.resume, w.stop = d.engine.Coroutine(func(pause func() bool) {
		for w.pause = pause; ; {
			l := d.launch
			d.At = Place{Site: l.place.Site}
			if l.body.Call(unsafe.Pointer(&l.strand.handle), addressOf(l.strand.update), false); !pause() {
				return
			}
		}
	})
	d.workers = append(d.workers, w)
	return w
}

// dismissWorkers ends the coroutines. One that is in the middle of a kernel leaves it by a panic.
func (d *Device) dismissWorkers() {
	for _, w := range d.workers {
		d.engine.Attempt(w.stop)
	}
}

// meet waits for the other lanes of the thread, or for the whole team.
func (d *Device) meet(m meeting, at Place) {
	l := d.launch
	s := l.strand
	m.site, m.inside = at.Site, s.splitsLanes || m.wholeTeam && s.splitsThreads
	s.meeting = m
	if !m.wholeTeam && l.grid.lanes == 1 {
		d.settle(l.strands[s.thread:][:1])
		s.meeting = meeting{}
		return
	}
	if d.spend(1); !s.worker.pause() {
		core.Fail("the launch was abandoned")
	}
}

// checkAllMeet stops a team whose members do not all wait at the same place.
func (d *Device) checkAllMeet(members []strand) {
	var m *meeting
	count, other := 0, -1
	for i := range members {
		if m == nil && members[i].meeting.site != nil {
			m = &members[i].meeting
		}
		if m != nil && members[i].meeting.site == m.site {
			count++
		} else if other < 0 {
			other = i
		}
	}
	if m == nil || other < 0 {
		return
	}
	d.halt(cause{kind: protocol.DivergentBarrier, site: m.site}, func() (string, string) { return d.describeDivergence(m, count, members, &members[other]) })
}

func (d *Device) describeDivergence(m *meeting, count int, members []strand, other *strand) (what, cure string) {
	l := d.launch
	rank, total, noun := other.handle.leagueRank, len(members), "lanes"
	group := fmt.Sprintf("team %d", rank)
	if total < len(l.strands) {
		group = fmt.Sprintf("thread %d of %s", other.thread, group)
	} else if count%l.grid.lanes == 0 {
		count, total, noun = count/l.grid.lanes, l.grid.threads, "threads"
	}
	elsewhere := "has ended"
	if other.meeting.site != nil {
		elsewhere = fmt.Sprintf("waits at the %s%s", other.meeting.name, d.onLine(other.meeting.site, m.site))
	}
	what = fmt.Sprintf("only %d of the %d %s of %s in %v reach this %s, so they would wait for ever: %s %s",
		count, total, noun, group, l.operation, m.name, l.grid.name(rank*len(l.strands)+other.thread*l.grid.lanes+other.lane), elsewhere)
	if m.inside {
		return what, "move it out of the nested range or single, which only some of them run"
	}
	return what, "all must reach it equally often, so keep it out of branches and loops that differ between them, and do not return before it"
}
