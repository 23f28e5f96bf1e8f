package sim

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

const (
	// maxKernels and maxViews bound a report, and maxPatterns the pictures in it.
	maxKernels, maxViews, maxPatterns = 100, 24, 24
	sampledRequests                   = 16
)

// A tally counts what one launch, or one stretch of host code, does with a View.
type tally struct {
	protocol.ViewCounts
	view *view
	// launch is nil for host code, and once the tally has been reported.
	launch   *launch
	open     bool
	scatters int64
	// unitReads are those of the iteration or team that began at unit.
	unit                 time
	unitReads, peakReads int64
	lastRead             unsafe.Pointer
	streams              []*stream
}

// A stream is the accesses that one site makes to one View.
type stream struct {
	number    int
	site      *Site
	tally     *tally
	traffic   protocol.Traffic
	conflicts int64
	// last is the address that a CPU thread would have used before.
	last     int
	requests [][]int
	inLoop   bool
	// warp numbers the one that made the last of those.
	warp int
}

func (t *tally) count(op Op) {
	switch op {
	case Read:
		t.Reads++
	case Write:
		t.Writes++
	default:
		t.Atomics++
	}
}

func (d *Device) tallyOf(v *view) *tally {
	if l := d.launch; v.tally == nil || !v.tally.open || v.tally.launch != l {
		v.tally = &tally{view: v, launch: l, open: true}
		l.tallies = append(l.tallies, v.tally)
	}
	return v.tally
}

func (d *Device) hostTally(v *view) *tally {
	if v.tally == nil || !v.tally.open || v.tally.launch != nil {
		v.tally = &tally{view: v, open: true}
		d.hostTallies = append(d.hostTallies, v.tally)
	}
	return v.tally
}

// count adds a kernel's access to its View's tally, and to its warp's request.
func (d *Device) count(a *access, address unsafe.Pointer) {
	l, t, site := d.launch, d.tallyOf(a.view), d.At.Site
	completes := a.op == Swap && l.loaded == address
	if l.loaded = nil; a.op == AtomicLoad {
		l.loaded = address
	}
	switch {
	case completes:
	case l.scattering:
		t.scatters++
	default:
		t.count(a.op)
	}
	if a.op != Write && !completes {
		if t.unit != l.unitBegan {
			t.unit, t.unitReads, t.lastRead = l.unitBegan, 0, nil
		}
		if address != t.lastRead { // all of a team's threads may read one element, which is no more work
			t.unitReads, t.lastRead = t.unitReads+1, address
		}
		t.peakReads = max(t.peakReads, t.unitReads)
	}

	s := site.stream
	if s == nil || s.tally != t {
		s = t.streamAt(site)
		site.stream, s.inLoop = s, d.At.InLoop
	}
	offset, direct := a.view.base+a.cell*a.view.elementSize, l.strand != nil && !d.At.InLoop
	if !direct && (l.strand == nil || l.strand.lane == 0 || l.strand.splitsLanes) {
		s.walk(offset)
	}
	d.join(s, a.op, offset, direct)
}

func (t *tally) streamAt(site *Site) *stream {
	if i := slices.IndexFunc(t.streams, func(s *stream) bool { return s.site == site }); i >= 0 {
		return t.streams[i]
	}
	t.launch.streams++
	t.streams = append(t.streams, &stream{number: t.launch.streams, site: site, tally: t, last: -protocol.CacheLineBytes})
	return t.streams[len(t.streams)-1]
}

// walk is the CPU's side. A site needs another cache line whenever it leaves the one that it was on, since in a
// large problem the one that it comes to has long left the cache.
func (s *stream) walk(address int) {
	if t, size := s.tally, s.tally.view.elementSize; address != s.last {
		first, last := address/protocol.CacheLineBytes, (address+size-1)/protocol.CacheLineBytes
		if s.last >= 0 && (first == (s.last+size-1)/protocol.CacheLineBytes || last == s.last/protocol.CacheLineBytes) {
			first++
		}
		t.CacheLines, t.BytesUsed, s.last = t.CacheLines+int64(last-first+1), t.BytesUsed+int64(size), address
	}
}

// sample keeps a stream's first few requests, to be drawn. A loop's come from one warp, if that makes enough.
func (s *stream) sample(r *request, lanes, warp int) {
	const enough = 4
	v := s.tally.view
	if len(s.requests) == sampledRequests || s.inLoop && warp != s.warp && len(s.requests) >= enough || v.isScratch() {
		return
	}
	s.warp = warp
	cells, addresses := slices.Repeat([]int{-1}, lanes), r.addresses
	for lane := range cells {
		if r.lanes>>lane&1 == 1 {
			cells[lane], addresses = addresses[0]/v.elementSize, addresses[1:]
		}
	}
	s.requests = append(s.requests, cells)
}

type kernelKey struct {
	label  string
	site   *Site
	policy protocol.PolicyKind
}

// summarise adds a launch to the report.
func (d *Device) summarise(l *launch) {
	key := kernelKey{l.label, l.site, l.grid.kind}
	at, known := d.kernels[key]
	if !known && len(d.kernels) < maxKernels {
		at, known = len(d.kernels), true
		d.kernels[key] = at
		d.report.Kernels = append(d.report.Kernels, protocol.KernelCounts{
			Label: l.label, Position: d.position(l.site), Policy: l.grid.kind, TeamSize: l.grid.threads, VectorLength: l.grid.lanes,
		})
	}
	if known {
		d.report.Kernels[at].Launches++
		d.report.Kernels[at].Iterations += int64(l.grid.iterations)
	} else {
		d.notShown(fmt.Sprintf("All kernels were checked, but counts are shown for only the first %d.", maxKernels))
	}
	for _, t := range l.tallies {
		if d.adviseOn(l, t); known && len(t.streams) > 0 {
			d.addCounts(&d.report.Kernels[at], t)
		}
		for _, s := range t.streams {
			s.site.stream = nil
		}
		t.open, t.launch = false, nil
	}
}

func (d *Device) addCounts(kernel *protocol.KernelCounts, t *tally) {
	v := t.view
	counts := protocol.ViewCounts{Label: v.label, Shape: v.shape(), Memory: v.memoryName()}
	at := slices.IndexFunc(kernel.Views, func(c protocol.ViewCounts) bool {
		return c.Label == counts.Label && c.Shape == counts.Shape && c.Memory == counts.Memory
	})
	if at < 0 {
		if at = len(kernel.Views); at == maxViews {
			d.notShown(fmt.Sprintf("All Views were checked, but counts are shown for only the first %d of each kernel.", maxViews))
			return
		}
		if s := t.costliest(); s.requests != nil && len(v.extents) > 0 && d.patterns < maxPatterns {
			d.patterns++
			counts.Pattern = &protocol.AccessPattern{
				Position: d.position(s.site), Extents: v.extents, Strides: v.strides, ElementBytes: v.elementSize,
				InLoop: s.inLoop, Requests: s.requests,
			}
		}
		kernel.Views = append(kernel.Views, counts)
	}
	c := &kernel.Views[at]
	c.Reads, c.Writes, c.Atomics = c.Reads+t.Reads, c.Writes+t.Writes, c.Atomics+t.Atomics+t.scatters
	c.Loads, c.Stores, c.Updates = c.Loads.Plus(t.Loads), c.Stores.Plus(t.Stores), c.Updates.Plus(t.Updates)
	c.BankRequests, c.BankConflicts = c.BankRequests+t.BankRequests, c.BankConflicts+t.BankConflicts
	c.Collisions, c.Hottest, c.PagesMigrated = c.Collisions+t.Collisions, max(c.Hottest, t.Hottest), c.PagesMigrated+t.PagesMigrated
	c.CacheLines, c.BytesUsed = c.CacheLines+t.CacheLines, c.BytesUsed+t.BytesUsed
}

// notShown tells of counts that the report has no room for, unless the events have them.
func (d *Device) notShown(text string) {
	if !d.Events {
		d.gap(text)
	}
}

// costliest is the stream that took the most sectors, or had the most bank conflicts.
func (t *tally) costliest() *stream {
	return slices.MaxFunc(t.streams, func(a, b *stream) int {
		return cmp.Compare(a.traffic.Sectors+a.conflicts, b.traffic.Sectors+b.conflicts)
	})
}

// Annotate adds the counts of a launch to its event. Before any other event, it sends what host code has done.
func (d *Device) Annotate(event *protocol.Event) {
	l := d.ended
	if l == nil || !d.Events {
		if event.Kind != protocol.HostCode && d.launch == nil {
			d.FlushHostCode()
		}
		return
	}
	event.Policy, event.TeamSize, event.VectorLength = l.grid.kind, l.grid.threads, l.grid.lanes
	event.Accesses, event.Overlaps = accessesOf(l.tallies), l.overlaps
	for _, t := range l.tallies {
		if t.view.isScratch() {
			event.ScratchReads, event.ScratchWrites = event.ScratchReads+t.Reads, event.ScratchWrites+t.Writes+t.Atomics
		}
	}
}

// FlushHostCode sends the accesses that host code has made since the last event, if any.
func (d *Device) FlushHostCode() {
	if tallies := d.hostTallies; tallies != nil {
		d.hostTallies = nil
		for _, t := range tallies {
			t.open = false
		}
		core.Emit(protocol.Event{Kind: protocol.HostCode, Accesses: accessesOf(tallies)})
	}
}

func accessesOf(tallies []*tally) (accesses []protocol.Access) {
	for _, t := range tallies {
		if traffic := t.Traffic(); !t.view.isScratch() {
			accesses = append(accesses, protocol.Access{
				View: t.view.id, Reads: t.Reads, Writes: t.Writes, Atomics: t.Atomics, Scatters: t.scatters,
				PeakReads: t.peakReads, Requests: traffic.Requests, Sectors: traffic.Sectors,
			})
		}
	}
	slices.SortFunc(accesses, func(a, b protocol.Access) int { return cmp.Compare(a.View, b.View) })
	return accesses
}

// Adopted begins to follow an unmanaged View. What the host does with its slice cannot be seen, so it is taken to read all of it.
func (d *Device) Adopted(h core.Handle) {
	d.Allocated(h, true)
	v := viewOf(h.Header().Memory)
	v.changed.fill(0, v.cells, v, d.stamp())
	if v.lastChange = d.stamp(); d.Events {
		d.hostTally(v).Reads += int64(v.cells)
	}
}
