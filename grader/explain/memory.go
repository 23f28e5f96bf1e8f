// Package explain turns what the tools found into tables, charts and files, for a terminal and a page alike.
//
// The findings come from a learner's process, so no index or count in them is trusted.
package explain

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"stride/grader/plot"
	"stride/runtime/protocol"
)

func line(place protocol.Position) string {
	if place.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", place.File, place.Line)
}

// exactSize is to the byte, and then rounded if that is easier to read.
func exactSize(bytes int64) string {
	if bytes < 1<<10 {
		return fmt.Sprintf("%d bytes", bytes)
	}
	return fmt.Sprintf("%d bytes (%s)", bytes, humanize.IBytes(uint64(bytes)))
}

func share(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/max(whole, 1e-12)) }

// HighWaterLine is in Kokkos Tools' own words, for scripts that look for them.
func HighWaterLine(peak *protocol.MemoryPeak) string {
	return fmt.Sprintf("High water mark memory consumption: %d kB", peak.ResidentKB)
}

// Peaks has a table for each memory space, of the Views that were alive at its peak.
func Peaks(peak *protocol.MemoryPeak) (tables []protocol.Table) {
	for _, space := range peak.Spaces {
		table := protocol.Table{
			Title:   fmt.Sprintf("%s peak: %s, in these Views", space.Space, exactSize(space.Bytes)),
			Columns: plot.Columns("View", "#count", "#bytes", "#share", "made at"),
		}
		unlisted := space.Bytes
		for _, views := range space.Views {
			unlisted -= views.Bytes
			table.Rows = append(table.Rows, []string{
				views.Label, strconv.Itoa(views.Count), strconv.FormatInt(views.Bytes, 10), share(float64(views.Bytes), float64(space.Bytes)), line(views.Made),
			})
		}
		if unlisted > 0 {
			table.Notes = append(table.Notes, fmt.Sprintf("Smaller Views hold the other %d bytes.", unlisted))
		}
		if space.AtMost > space.Bytes {
			table.Title = fmt.Sprintf("%s peak: at least %s, in these Views", space.Space, exactSize(space.Bytes))
			table.Notes = append(table.Notes, fmt.Sprintf("So many Views were made that only some of the later ones were checked; the peak is at most %d bytes. "+
				"A longer --timeout lets stride run check more.", space.AtMost))
		}
		tables = append(tables, table)
	}
	return tables
}

// TimelineChart has a curve for each memory space.
func TimelineChart(timeline *protocol.Timeline, origin string) protocol.Chart {
	unit, unitBytes, highest := "KiB", float64(1<<10), int64(0)
	for _, step := range timeline.Steps {
		highest = max(highest, step.Total)
	}
	if highest >= 1<<20 {
		unit, unitBytes = "MiB", 1<<20
	}
	chart := protocol.Chart{
		Title: "Memory timeline", XLabel: "Time (ms)", YLabel: "In Views (" + unit + ")", Steps: true,
		Origin: origin + " A View leaves the curve when it is found dead, which may be after its last use.",
	}
	if timeline.Thinned {
		chart.Origin += " Of steps close together, the highest and the last are shown."
	}
	for _, step := range timeline.Steps {
		at := slices.IndexFunc(chart.Series, func(s protocol.Series) bool { return s.Name == step.Space })
		if at < 0 {
			at, chart.Series = len(chart.Series), append(chart.Series, protocol.Series{Name: step.Space})
			if step.Change != 0 {
				chart.Series[at].Points = []protocol.Point{{}}
			}
		}
		point := protocol.Point{X: step.Seconds * 1e3, Y: float64(step.Total) / unitBytes}
		if step.Change > 0 {
			point.Note = "made " + step.Label
		} else if step.Change < 0 {
			point.Note = "freed " + step.Label
		}
		chart.Series[at].Points = append(chart.Series[at].Points, point)
	}
	for i, series := range chart.Series {
		chart.Series[i].Points = append(series.Points, protocol.Point{X: timeline.Seconds * 1e3, Y: series.Points[len(series.Points)-1].Y})
	}
	return chart
}

// TimelineTable lists the first steps.
func TimelineTable(timeline *protocol.Timeline) protocol.Table {
	const most = 40
	table := protocol.Table{Title: "Memory timeline", Columns: plot.Columns("#time", "space", "#change (bytes)", "#total (bytes)", "View")}
	for _, step := range timeline.Steps[:min(most, len(timeline.Steps))] {
		table.Rows = append(table.Rows, []string{
			plot.Time(step.Seconds), step.Space, fmt.Sprintf("%+d", step.Change), strconv.FormatInt(step.Total, 10), step.Label,
		})
	}
	if more := len(timeline.Steps) - most; more > 0 {
		table.Notes = []string{"Later steps are left out; --plot timeline.csv saves them, and .svg or .png draws them."}
	} else if len(timeline.Steps) == 0 {
		table.Notes = []string{"No View was made."}
	}
	return table
}
