package explain

import (
	"cmp"
	"encoding/json"
	"slices"

	"stride/grader/results"
	"stride/runtime/protocol"
)

// traceEvent is one of the Trace Event Format's, which Perfetto and chrome://tracing read. Times are in microseconds.
type traceEvent struct {
	Name     string         `json:"name"`
	Category string         `json:"cat,omitempty"`
	Phase    string         `json:"ph"`
	Start    float64        `json:"ts"`
	Length   *float64       `json:"dur,omitempty"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Scope    string         `json:"s,omitempty"`
	Details  map[string]any `json:"args,omitempty"`
}

// Trace writes launches, copies and regions as nested slices, fences and allocations as instants, and each space's memory as a counter.
func Trace(log *protocol.Spans, process string, context results.Context) ([]byte, error) {
	events := []traceEvent{{Name: "process_name", Phase: "M", Details: map[string]any{"name": process}}}
	// Whole nanoseconds keep a slice inside its region, since a viewer rounds its start and its length apart.
	microseconds := func(seconds float64) float64 { return float64(int64(seconds*1e9)) / 1e3 }
	totals, sizes := map[string]int64{}, map[int]int64{}
	for _, span := range log.Spans {
		event := traceEvent{Name: cmp.Or(span.Label, kindWord(span.Kind)), Category: kindWord(span.Kind), Start: microseconds(span.Start), Details: details(span)}
		switch span.Kind {
		case protocol.ParallelFor, protocol.ParallelReduce, protocol.ParallelScan, protocol.DeepCopy, protocol.PopRegion:
			event.Phase, event.Length = "X", new(microseconds(span.Seconds))
		default:
			event.Phase, event.Scope = "i", "t"
		}
		events = append(events, event)
		switch span.Kind {
		case protocol.Allocate:
			totals[span.Memory], sizes[span.View] = totals[span.Memory]+span.Bytes, span.Bytes
		case protocol.Free:
			totals[span.Memory] -= sizes[span.View] // nothing, if an earlier cell made it
		default:
			continue
		}
		events = append(events, traceEvent{Name: span.Memory, Phase: "C", Start: event.Start, Details: map[string]any{"bytes": totals[span.Memory]}})
	}
	for i := range events {
		events[i].Process, events[i].Thread = 1, 1
	}
	slices.SortStableFunc(events, func(a, b traceEvent) int { return cmp.Compare(a.Start, b.Start) })
	return json.Marshal(map[string]any{"traceEvents": events, "displayTimeUnit": "ns", "otherData": context})
}

func details(span protocol.Span) map[string]any {
	details := map[string]any{}
	for name, value := range map[string]any{
		"at": line(span.Place), "iterations": int64(span.Iterations), "bytes": span.Bytes, "instance": int64(span.Instance),
		"space": span.Memory, "from space": span.SourceMemory, "from View": span.SourceLabel,
	} {
		if value != "" && value != int64(0) {
			details[name] = value
		}
	}
	return details
}
