package sim

import (
	"fmt"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// scratchState has the layout of par's.
type scratchState struct {
	levels [2]struct {
		core.Header
		_ [0]int
	}
	first, bytes, _ [core.ScratchRegions]int
}

// scratchViews are the Views that a launch's teams have taken from scratch. Each team takes the same ones again.
type scratchViews struct {
	levels [2]core.Header
	carved map[carving]*core.Allocation
	// shared has the first View that each site took, with which the others of the site are counted.
	shared map[*Site]*view
	// unsetReads are reported when the team ends, unless they prove to be races.
	unsetReads []unsetRead
	raced      map[*Site]bool
}

type carving struct {
	data     unsafe.Pointer
	site     *Site
	elements int
}

type unsetRead struct {
	view   *view
	cell   int
	site   *Site
	strand int
}

func (d *Device) newScratch(p *core.Policy) scratchViews {
	s := scratchViews{carved: map[carving]*core.Allocation{}, shared: map[*Site]*view{}}
	for level, size := range p.Work.Grid.ScratchBytes {
		if words := size/core.ScratchWord + 1; len(d.scratch[level]) < words {
			d.scratch[level] = make([]uint64, words)
		}
		s.levels[level] = core.Header{Data: unsafe.Pointer(&d.scratch[level][0]), Memory: p.Teams.Arena.Header.Memory}
	}
	return s
}

func (s *scratchViews) stateOf(p *core.Policy, thread int) (state scratchState) {
	state.first, state.bytes = p.Teams.First, p.Teams.Bytes
	for level, header := range s.levels {
		state.levels[level].Header = header
		state.first[2*level+1] += thread * ((p.Teams.Bytes[2*level+1] + core.ScratchWord - 1) / core.ScratchWord)
	}
	return state
}

func (l *launch) beginTeam() {
	const worthKeeping = 1 << 14
	if len(l.carved) > worthKeeping {
		clear(l.carved)
	}
	clear(l.adds)
}

// Carved gives a View that was taken from scratch at a level an Allocation of its own.
func (d *Device) Carved(h core.Handle, level int) {
	l, header := d.launch, h.Header()
	key := carving{header.Data, d.At.Site, h.Size()}
	if memory := l.carved[key]; memory != nil && slices.Equal(viewOf(memory).extents, h.Extents()) {
		header.Memory = memory
		return
	}
	header.Memory = core.Unlisted(header.Memory.Label(), core.Device)
	v := newView(h)
	v.label, v.kind, v.mayBeUnset = "scratch View made"+d.onLine(d.At.Site, d.At.Site), fastScratch+viewKind(level), true
	v.base = int(uintptr(header.Data) - uintptr(l.levels[level].Data))
	if l.shared[d.At.Site] == nil {
		l.shared[d.At.Site] = v
	}
	v.tally = d.tallyOf(l.shared[d.At.Site])
	header.Memory.Shadow, l.carved[key] = v, header.Memory
}

// readUnset notes a read of scratch that the team has not written. If another thread goes on to, what is missing is a barrier.
func (l *launch) readUnset(v *view, cell int) {
	const most = 1 << 12
	if len(l.unsetReads) < most {
		l.unsetReads = append(l.unsetReads, unsetRead{v, cell, l.device.At.Site, l.strandID})
	}
}

// excuseUnset drops the reads of an element that have been reported as a race.
func (l *launch) excuseUnset(v *view, cell int) {
	if l.team != nil && v.isScratch() && len(l.unsetReads) > 0 {
		if l.raced == nil {
			l.raced = map[*Site]bool{}
		}
		l.raced[l.device.siteOf(v.reads.get(cell))] = true
	}
}

func (d *Device) confirmUnset() {
	l := d.launch
	for _, r := range l.unsetReads {
		if !l.raced[r.site] {
			d.find(cause{kind: protocol.Uninitialised, site: r.site, subject: r.view.label}, func() (string, string) {
				return fmt.Sprintf("%s of %v reads %s before the team has written it", l.grid.name(r.strand), l.operation, r.view.element(r.cell)),
					"scratch holds whatever an earlier team left, so write each element first, and call team.Barrier() before other threads read it"
			})
		}
	}
	l.unsetReads = l.unsetReads[:0]
}
