package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"stride/grader/plot"
	"stride/runtime/protocol"
)

// Checked says what the simulated GPU found, moved and left out.
func Checked(s *protocol.Simulation) string {
	launches := 0
	for _, kernel := range s.Kernels {
		launches += kernel.Launches
	}
	found := plot.Count(len(s.Findings), "finding") + " in"
	if len(s.Findings) == 0 && len(s.Gaps) == 0 {
		found = "no findings in"
	} else if len(s.Findings) == 0 {
		found = "ran"
	}
	text := fmt.Sprintf("Simulated GPU: %s %s.", found, strings.Replace(plot.Count(launches, "launch"), "launchs", "launches", 1))
	if s.BytesToDevice+s.BytesToHost > 0 {
		text += fmt.Sprintf(" Copied %s to the device and %s to the host.", humanize.IBytes(uint64(s.BytesToDevice)), humanize.IBytes(uint64(s.BytesToHost)))
	}
	if s.PagesMigrated > 0 {
		text += fmt.Sprintf(" Managed pages of 4 KiB migrated: %s, of which evicted: %s.", humanize.Comma(s.PagesMigrated), humanize.Comma(s.PagesEvicted))
	}
	if s.Timed {
		text += " Times measured here say nothing of a real GPU."
	}
	return strings.Join(append([]string{text}, s.Gaps...), " ")
}

// A countColumn is shown, with its note, if some View has something in it.
type countColumn struct {
	name, note string
	cell       func(protocol.ViewCounts) string
}

func countColumns() []countColumn {
	number := func(n int64) string {
		if n == 0 {
			return ""
		}
		return humanize.Comma(n)
	}
	ratio := func(format string, a, b int64) string {
		if b == 0 {
			return ""
		}
		return fmt.Sprintf(format, float64(a)/float64(b))
	}
	type counts = protocol.ViewCounts
	return []countColumn{
		{"reads", "", func(v counts) string { return number(v.Reads) }},
		{"writes", "", func(v counts) string { return number(v.Writes) }},
		{"atomics", "", func(v counts) string { return number(v.Atomics) }},
		{"sectors/request", "Sectors are the 32-byte pieces of memory that a warp's request moves; ideal is the fewest that could hold its bytes.",
			func(v counts) string { return ratio("%.1f", v.Traffic().Sectors, v.Traffic().Requests) }},
		{"ideal", "", func(v counts) string { return ratio("%.1f", v.Traffic().Fewest, v.Traffic().Requests) }},
		{"bank conflicts", "Bank conflicts are the extra passes that requests to scratch take.",
			func(v counts) string { return ratio("%.0f", v.BankConflicts, min(1, v.BankRequests)) }},
		{"collisions", "Collisions are atomic updates that wait for another lane's; hottest is the most that a launch made to one element.",
			func(v counts) string { return ratio("%.0f", v.Collisions, min(1, v.Updates.Requests+v.Hottest)) }},
		{"hottest", "", func(v counts) string { return number(v.Hottest) }},
		{"pages in", "", func(v counts) string { return number(v.PagesMigrated) }},
		{"CPU lines", "CPU lines are the 64-byte cache lines that one CPU thread would touch, and used is how much of them it wants.",
			func(v counts) string { return number(v.CacheLines) }},
		{"used", "", func(v counts) string {
			lines := v.CacheLines * protocol.CacheLineBytes
			return ratio("%.0f%%", 100*min(v.BytesUsed, lines), lines)
		}},
	}
}

// Counts has a row for each View of each kernel.
func Counts(s *protocol.Simulation) protocol.Table {
	columns := slices.DeleteFunc(countColumns(), func(column countColumn) bool {
		return !slices.ContainsFunc(s.Kernels, func(kernel protocol.KernelCounts) bool {
			return slices.ContainsFunc(kernel.Views, func(v protocol.ViewCounts) bool { return column.cell(v) != "" })
		})
	})
	table := protocol.Table{Title: fmt.Sprintf("Counted by the simulator, with warps of %d lanes", s.WarpLanes), Columns: plot.Columns("kernel", "View")}
	for _, column := range columns {
		table.Columns = append(table.Columns, protocol.Column{Name: column.name, Numeric: true})
		if column.note != "" {
			table.Notes = append(table.Notes, column.note)
		}
	}
	for _, kernel := range s.Kernels {
		name := kernel.Label
		if kernel.Launches > 1 {
			name += fmt.Sprintf(" ×%d", kernel.Launches)
		}
		for _, v := range kernel.Views {
			row := []string{name, ViewName(v)}
			for _, column := range columns {
				row = append(row, column.cell(v))
			}
			table.Rows, name = append(table.Rows, row), ""
		}
	}
	return table
}

// ViewName gives a View's label and shape, and its memory unless that is the usual one.
func ViewName(v protocol.ViewCounts) string {
	if v.Memory == "DeviceSpace" {
		return fmt.Sprintf("%s (%s)", v.Label, v.Shape)
	}
	return fmt.Sprintf("%s (%s, %s)", v.Label, v.Shape, v.Memory)
}
