package tools

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

const (
	maxListedViews = 100
	maxSteps       = 1500
	// alwaysChecked is the size of a View that takes about as long to make as a collection does.
	alwaysChecked = 16 << 20
	// fewestUnchecked Views are made between collections, once patience has run out.
	fewestUnchecked = 64
	// sweepEvery spaces the timeline's searches for dead Views between allocations, in seconds.
	sweepEvery = 0.02
)

// Memory follows each space's total for the high-water mark and the timeline.
//
// A View is found dead only by a collection, which takes milliseconds. So Memory asks for one
// before each allocation that would set a peak, for as long as its patience lasts. After that it asks ever more seldom.
type Memory struct {
	ledger *Ledger
	locate Locator
	// patience is the time left for collections, of which the reserve is for peaks alone.
	patience, reserve time.Duration
	// exact says that dead Views were freed just before the allocation that is under way.
	exact bool
	// made counts the Views, unchecked those since the last collection, and largest is the size of the largest.
	made, unchecked int
	largest         int64

	total int64
	peaks map[string]*peak

	timeline  *protocol.Timeline
	lastSweep float64
}

type peak struct {
	bytes, atMost int64
	// The Views at the peak are those up to this id that are still alive, and those that have died since.
	lastView int
	died     []*liveView
}

// NewMemory begins with the Views that earlier cells left in the ledger.
func NewMemory(ledger *Ledger, locate Locator, patience time.Duration, withTimeline bool) *Memory {
	m := &Memory{ledger: ledger, locate: locate, patience: patience, reserve: patience / 2, total: ledger.total, peaks: map[string]*peak{}}
	for _, view := range ledger.views {
		p := m.peak(view.space)
		p.bytes, p.atMost, p.lastView = ledger.totals[view.space], ledger.totals[view.space], max(p.lastView, view.id)
	}
	if withTimeline {
		m.timeline = &protocol.Timeline{}
		for _, space := range slices.Sorted(maps.Keys(m.peaks)) {
			m.timeline.Steps = append(m.timeline.Steps, protocol.MemoryStep{Space: space, Total: ledger.totals[space]})
		}
	}
	return m
}

func (m *Memory) peak(space string) *peak {
	if m.peaks[space] == nil {
		m.peaks[space] = &peak{}
	}
	return m.peaks[space]
}

// BeforeAllocation is the hook of that name.
func (m *Memory) BeforeAllocation(space string, bytes int64) {
	setsPeak := m.ledger.totals[space]+bytes > m.peak(space).bytes || m.ledger.total+bytes > m.total
	// These are rare enough to need no patience, since each asks for growth by an eighth.
	telling := bytes >= alwaysChecked || bytes > m.largest+m.largest/8 || m.unchecked >= max(fewestUnchecked, m.made/8)
	m.made, m.unchecked, m.largest = m.made+1, m.unchecked+1, max(m.largest, bytes)
	if m.exact = setsPeak && (m.patience > 0 || telling) || m.timeline != nil && m.patience > m.reserve; m.exact {
		m.collect()
	}
}

func (m *Memory) collect() {
	core.Drain() // or the device would work on while the clock stood still
	start := time.Now()
	core.Observing(core.Collect)
	m.patience -= time.Since(start)
	m.lastSweep, m.unchecked = core.Now(), 0
}

// BeforeWork lets the timeline show a View's death by the next launch or copy.
func (m *Memory) BeforeWork() {
	if m.timeline != nil && m.patience > m.reserve && core.Now()-m.lastSweep > sweepEvery {
		m.collect()
	}
}

// Hear is the tool's event hook.
func (m *Memory) Hear(event protocol.Event) {
	view := m.ledger.record(event, m.locate)
	if view == nil {
		return
	}
	p, total, change := m.peak(view.space), m.ledger.totals[view.space], view.bytes
	switch {
	case event.Kind == protocol.Free:
		if change = -change; view.id <= p.lastView {
			p.died = append(p.died, view)
		}
	case m.exact:
		if m.total = max(m.total, m.ledger.total); total > p.bytes {
			p.bytes, p.lastView, p.died = total, view.id, nil
		}
	}
	p.atMost = max(p.atMost, total)
	if m.timeline != nil {
		m.addStep(protocol.MemoryStep{Seconds: core.SinceStart(), Space: view.space, Label: view.label, Change: change, Total: total})
	}
}

func (m *Memory) addStep(step protocol.MemoryStep) {
	t := m.timeline
	if t.Steps = append(t.Steps, step); len(t.Steps) < maxSteps {
		return
	}
	// Each stretch of time keeps each space's highest step and its last, so no peak is lost.
	const stretches = maxSteps / 16
	type stretch struct {
		number int
		space  string
	}
	stretchOf := func(s protocol.MemoryStep) stretch {
		return stretch{int(s.Seconds / max(step.Seconds, 1e-9) * stretches), s.Space}
	}
	highest, last := map[stretch]int{}, map[stretch]int{}
	for i, s := range t.Steps {
		at := stretchOf(s)
		if best, seen := highest[at]; !seen || s.Total > t.Steps[best].Total {
			highest[at] = i
		}
		last[at] = i
	}
	kept := t.Steps[:0]
	for i, s := range t.Steps {
		if at := stretchOf(s); highest[at] == i || last[at] == i {
			kept = append(kept, s)
		}
	}
	t.Steps, t.Thinned = kept, true
}

// Timeline is nil unless it was asked for.
func (m *Memory) Timeline() *protocol.Timeline {
	if m.timeline != nil {
		m.timeline.Seconds = core.SinceStart()
	}
	return m.timeline
}

// Peak is the report of the high-water mark, but for resident memory.
func (m *Memory) Peak() *protocol.MemoryPeak {
	report := &protocol.MemoryPeak{ViewBytes: m.total}
	for _, space := range slices.Sorted(maps.Keys(m.peaks)) {
		if p := m.peaks[space]; p.atMost > 0 {
			report.Spaces = append(report.Spaces, protocol.SpacePeak{Space: space, Bytes: p.bytes, AtMost: p.atMost, Views: m.viewsAt(space, p)})
		}
	}
	return report
}

func (m *Memory) viewsAt(space string, p *peak) []protocol.LiveViews {
	views := slices.Concat(p.died, slices.Collect(maps.Values(m.ledger.views)))
	slices.SortFunc(views, func(a, b *liveView) int { return a.id - b.id })
	var groups []protocol.LiveViews
	index := map[protocol.LiveViews]int{}
	for _, view := range views {
		if view.space != space || view.id > p.lastView {
			continue
		}
		key := protocol.LiveViews{Label: view.label, Made: view.made}
		at, seen := index[key]
		if !seen {
			at, index[key], groups = len(groups), len(groups), append(groups, key)
		}
		groups[at].Count++
		groups[at].Bytes += view.bytes
	}
	slices.SortStableFunc(groups, func(a, b protocol.LiveViews) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return groups[:min(len(groups), maxListedViews)]
}
