package explain

import (
	"fmt"

	"stride/grader/plot"
	"stride/grader/results"
	"stride/runtime/protocol"
)

// TraceName is the name under which a trace is offered.
const TraceName = "trace.json"

// Timed shows the findings that hold times, and then their context. Its result is empty if there are none.
func Timed(job protocol.Job, result protocol.Result, context results.Context) (displays []protocol.Display) {
	if result.Execution == nil {
		return nil
	}
	show := func(table protocol.Table, files ...protocol.Attachment) {
		displays = append(displays, plot.ShowTable(table, files...))
	}
	interpreted, origin := result.Execution.Interpreted, "Measured here on "+context.Hardware(job.Space)+"."
	if interpreted {
		origin = "Times are the interpreter's, and show only the order of events."
	}
	if timeline := result.Timeline; timeline != nil && timeline.Steps == nil {
		show(TimelineTable(timeline))
	} else if timeline != nil {
		displays = append(displays, protocol.Display{Text: plot.Text(TimelineTable(timeline)), Chart: new(TimelineChart(timeline, origin))})
	}
	if result.Timings != nil {
		show(Timings(result.Timings, interpreted))
	}
	if result.Copies != nil {
		show(Copies(result.Copies, interpreted))
	}
	if result.Benchmarks != nil {
		show(Benchmarks(result.Benchmarks, interpreted))
	}
	if result.Trace != nil {
		table := protocol.Table{Title: "Trace of " + plot.Count(len(result.Trace.Spans), "event") + ", which ui.perfetto.dev opens"}
		if omitted := result.Trace.Omitted; omitted > 0 {
			table.Notes = append(table.Notes, fmt.Sprintf("The %d after those are left out.", omitted))
		}
		if interpreted {
			table.Notes = append(table.Notes, origin)
		}
		trace, _ := Trace(result.Trace, job.File.Name+". "+origin, context) // all of it came from JSON
		show(table, protocol.Attachment{Name: TraceName, Title: "Trace", Text: string(trace)})
	}
	show(context.Table())
	return displays
}
