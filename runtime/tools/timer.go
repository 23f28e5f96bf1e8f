package tools

import "stride/runtime/protocol"

// maxTimings bounds the labels that are told apart, and maxDepth the regions within one another.
const maxTimings, maxDepth = 1000, 32

// Timer sums spans by label, within the tree of regions.
type Timer struct {
	locate  Locator
	entries []protocol.Timing
	index   map[timingKey]int
	// open has the entry of each open region, or -1 for one that is too deep or too late to have one.
	open []int
	// within is the innermost of those that has an entry.
	within int
}

type timingKey struct {
	kind   protocol.EventKind
	label  string
	within int
}

// NewTimer returns a Timer that has summed nothing.
func NewTimer(locate Locator) *Timer {
	return &Timer{locate: locate, index: map[timingKey]int{}, within: -1}
}

// Take implements Listener.
func (t *Timer) Take(span protocol.Span) {
	switch span.Kind {
	case protocol.ParallelFor, protocol.ParallelReduce, protocol.ParallelScan, protocol.DeepCopy:
		t.add(t.entry(span), span.Seconds)
	case protocol.PushRegion:
		at := -1
		if _, known := t.index[timingKey{span.Kind, span.Label, t.within}]; known || len(t.open) < maxDepth && len(t.entries) < maxTimings {
			at = t.entry(span)
			t.within = at
		}
		t.open = append(t.open, at)
	case protocol.PopRegion:
		at := t.open[len(t.open)-1]
		if t.open = t.open[:len(t.open)-1]; at >= 0 {
			t.add(at, span.Seconds)
			t.within = t.entries[at].Within
		}
	}
}

func (t *Timer) entry(span protocol.Span) int {
	key := timingKey{span.Kind, span.Label, t.within}
	at, known := t.index[key]
	if !known && len(t.entries) >= maxTimings {
		key.label = "(other labels)"
		at, known = t.index[key]
	}
	if !known {
		at, t.index[key] = len(t.entries), len(t.entries)
		t.entries = append(t.entries, protocol.Timing{Kind: key.kind, Label: key.label, Within: key.within, Place: t.locate()})
	}
	return at
}

func (t *Timer) add(at int, seconds float64) {
	entry := &t.entries[at]
	if entry.Calls == 0 {
		entry.First, entry.Least = seconds, seconds
	}
	entry.Calls++
	entry.Seconds += seconds
	entry.Least, entry.Most = min(entry.Least, seconds), max(entry.Most, seconds)
}

// Report gives the sums of a job that took so long.
func (t *Timer) Report(seconds float64) *protocol.Timings {
	return &protocol.Timings{Seconds: seconds, Entries: t.entries}
}
