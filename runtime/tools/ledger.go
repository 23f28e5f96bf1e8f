// Package tools observes a job through the runtime's event hooks. A tool needs no change
// to the program, chains with the others, and costs nothing when it is not attached.
//
// Memory tools read a [Ledger] of the Views that are alive. Timing tools take spans from one
// [Stopwatch], so that a kernel is fenced and timed once however many of them are listening.
package tools

import (
	"strings"

	"stride/runtime/protocol"
)

// Locator gives the line of the learner's code that is running.
type Locator func() protocol.Position

// Ledger knows the Views that are alive. It outlasts a job, since a notebook's Views do. The zero Ledger is empty.
type Ledger struct {
	views  map[int]*liveView
	totals map[string]int64 // by memory space
	total  int64
}

type liveView struct {
	id           int
	label, space string
	made         protocol.Position
	bytes        int64
}

// record enters an allocation or a free, and returns the View. For any other event it returns nil.
func (l *Ledger) record(event protocol.Event, locate Locator) *liveView {
	if l.views == nil {
		l.views, l.totals = map[int]*liveView{}, map[string]int64{}
	}
	view, change := l.views[event.View], event.Bytes
	switch {
	case event.Kind == protocol.Allocate:
		view = &liveView{event.View, Shorten(event.Label), event.Memory, locate(), event.Bytes}
		l.views[event.View] = view
	case event.Kind == protocol.Free && view != nil:
		delete(l.views, event.View)
		change = -view.bytes
	default:
		return nil
	}
	l.totals[view.space] += change
	l.total += change
	return view
}

// Label is that of a View that is alive.
func (l *Ledger) Label(view int) string {
	if v := l.views[view]; v != nil {
		return v.label
	}
	return ""
}

// Shorten bounds a label, which a report may repeat thousands of times.
func Shorten(label string) string {
	const longest = 100
	if len(label) <= longest {
		return label
	}
	return strings.ToValidUTF8(label[:longest], "") + "…"
}
