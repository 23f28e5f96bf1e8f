package tools

import (
	"slices"

	"stride/runtime/protocol"
)

const maxCopies, maxTraced = 200, 10_000

// Log keeps the first spans of a job, with their lines.
type Log struct {
	protocol.Spans
	onlyCopies bool
	limit      int
	locate     Locator
	ledger     *Ledger
}

// NewCopyLog keeps copies from one View to another, and sums all of them by route.
func NewCopyLog(ledger *Ledger, locate Locator) *Log {
	return &Log{onlyCopies: true, limit: maxCopies, locate: locate, ledger: ledger}
}

// NewTrace keeps everything.
func NewTrace(ledger *Ledger, locate Locator) *Log {
	return &Log{limit: maxTraced, locate: locate, ledger: ledger}
}

// Take implements Listener.
func (l *Log) Take(span protocol.Span) {
	isCopy := span.Kind == protocol.DeepCopy && span.SourceMemory != ""
	if isCopy {
		l.addToRoute(span)
	} else if l.onlyCopies || span.Kind == protocol.PushRegion {
		return
	}
	// Regions end last, and say the most, so they have room of their own.
	if kept := len(l.Spans.Spans); kept >= 2*l.limit || kept >= l.limit && span.Kind != protocol.PopRegion {
		l.Omitted++
		return
	}
	if span.Kind != protocol.Free {
		span.Place = l.locate()
	}
	span.SourceLabel = l.ledger.Label(span.SourceView)
	l.Spans.Spans = append(l.Spans.Spans, span)
}

func (l *Log) addToRoute(span protocol.Span) {
	at := slices.IndexFunc(l.Routes, func(r protocol.Route) bool { return r.From == span.SourceMemory && r.To == span.Memory })
	if at < 0 {
		at, l.Routes = len(l.Routes), append(l.Routes, protocol.Route{From: span.SourceMemory, To: span.Memory})
	}
	l.Routes[at].Copies++
	l.Routes[at].Bytes += span.Bytes
	l.Routes[at].Seconds += span.Seconds
}
