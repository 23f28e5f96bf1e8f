package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stride/grader/plot"
	"stride/runtime/protocol"
)

const interpretedNote = "The kernels were interpreted or simulated, so their times would say nothing of any hardware, and are left out."

func kindWord(kind protocol.EventKind) string {
	words := map[protocol.EventKind]string{protocol.PushRegion: "region", protocol.PopRegion: "region", protocol.DeepCopy: "copy"}
	return cmp.Or(words[kind], strings.TrimPrefix(string(kind), "parallel-"))
}

// withoutColumns drops the named columns, and says why.
func withoutColumns(table protocol.Table, why string, names ...string) protocol.Table {
	for i := len(table.Columns) - 1; i >= 0; i-- {
		if slices.Contains(names, table.Columns[i].Name) {
			table.Columns = slices.Delete(table.Columns, i, i+1)
			for r, row := range table.Rows {
				table.Rows[r] = slices.Delete(row, i, i+1)
			}
		}
	}
	table.Notes = append(table.Notes, why)
	return table
}

// Timings is the tree of regions and kernels, the slowest first at each level.
func Timings(timings *protocol.Timings, interpreted bool) protocol.Table {
	table := protocol.Table{Title: "Kernels and regions", Columns: plot.Columns("label", "kind", "#calls", "#total", "#share", "#mean", "#least", "#most", "first at")}
	children := map[int][]int{}
	var launches int
	var inKernels, inCopies float64
	for i, entry := range timings.Entries {
		if entry.Within < i {
			children[entry.Within] = append(children[entry.Within], i)
		}
		if entry.Kind == protocol.DeepCopy {
			inCopies += entry.Seconds
		} else if entry.Kind != protocol.PushRegion {
			launches, inKernels = launches+entry.Calls, inKernels+entry.Seconds
		}
	}
	var list func(within, depth int)
	list = func(within, depth int) {
		if !interpreted {
			slices.SortStableFunc(children[within], func(a, b int) int { return cmp.Compare(timings.Entries[b].Seconds, timings.Entries[a].Seconds) })
		}
		for _, i := range children[within] {
			e := timings.Entries[i]
			table.Rows = append(table.Rows, []string{
				strings.Repeat("  ", min(depth, 40)) + e.Label, kindWord(e.Kind), strconv.Itoa(e.Calls), plot.Time(e.Seconds), share(e.Seconds, timings.Seconds),
				plot.Time(e.Seconds / float64(max(1, e.Calls))), plot.Time(e.Least), plot.Time(e.Most), line(e.Place),
			})
			list(i, depth+1)
		}
	}
	list(-1, 0)
	if interpreted {
		return withoutColumns(table, interpretedNote, "total", "share", "mean", "least", "most")
	}
	table.Notes = []string{fmt.Sprintf("Of %s in all: %s (%s) in %s, %s in copies and fills, and %s elsewhere.", plot.Time(timings.Seconds),
		plot.Time(inKernels), share(inKernels, timings.Seconds), plot.Count(launches, "kernel call"), plot.Time(inCopies), plot.Time(timings.Seconds-inKernels-inCopies))}
	return table
}

// Copies lists the copies from View to View, and sums them by route.
func Copies(log *protocol.Spans, interpreted bool) protocol.Table {
	table := protocol.Table{Title: "Copies", Columns: plot.Columns("#start", "from", "to", "#bytes", "#time", "#GB/s", "at")}
	for _, span := range log.Spans {
		table.Rows = append(table.Rows, []string{
			plot.Time(span.Start), span.SourceLabel + " in " + span.SourceMemory, span.Label + " in " + span.Memory, strconv.FormatInt(span.Bytes, 10),
			plot.Time(span.Seconds), plot.Number(float64(span.Bytes) / max(span.Seconds, 1e-9) / 1e9), line(span.Place),
		})
	}
	if log.Omitted > 0 {
		table.Notes = append(table.Notes, fmt.Sprintf("%d later ones are only summed.", log.Omitted))
	}
	for _, route := range log.Routes {
		note := fmt.Sprintf("%s to %s: %s, %d bytes", route.From, route.To, plot.Count(route.Copies, "time"), route.Bytes)
		if !interpreted {
			note += " in " + plot.Time(route.Seconds)
		}
		table.Notes = append(table.Notes, note+".")
	}
	if log.Routes == nil {
		table.Notes = []string{"Nothing was copied. Where a View is its own mirror, as on a CPU, par.DeepCopy has nothing to move."}
	} else if interpreted {
		return withoutColumns(table, interpretedNote, "start", "time", "GB/s")
	}
	return table
}

// Benchmarks has a row for each par.Benchmark.
func Benchmarks(benchmarks []protocol.Benchmark, interpreted bool) protocol.Table {
	table := protocol.Table{Title: "Benchmarks", Columns: plot.Columns("label", "#timed calls", "#median time", "#GB/s", "#GFLOP/s")}
	for _, b := range benchmarks {
		rate := func(amount int64) string {
			if amount == 0 {
				return "-"
			}
			return plot.Number(float64(amount) / b.Seconds / 1e9)
		}
		table.Rows = append(table.Rows, []string{b.Label, strconv.Itoa(b.Calls), plot.Time(b.Seconds), rate(b.Bytes), rate(b.Flops)})
	}
	if interpreted {
		return withoutColumns(table, interpretedNote, "median time", "GB/s", "GFLOP/s")
	}
	return table
}
