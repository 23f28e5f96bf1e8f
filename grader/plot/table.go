package plot

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"stride/runtime/protocol"
)

// Columns makes a table's columns from their names. A name that begins with # is that of a column of numbers.
func Columns(names ...string) (columns []protocol.Column) {
	for _, name := range names {
		name, numeric := strings.CutPrefix(name, "#")
		columns = append(columns, protocol.Column{Name: name, Numeric: numeric})
	}
	return columns
}

// ShowTable makes a Display of a table, with files to save. The text of a folded table is its title alone.
func ShowTable(table protocol.Table, files ...protocol.Attachment) protocol.Display {
	text := printable(table.Title)
	if !table.Folded {
		text = Text(table)
	}
	return protocol.Display{Text: text, Exhibit: protocol.Exhibit{Table: &table, Files: files}}
}

// Text sets a table in columns, for a terminal.
func Text(table protocol.Table) string {
	rows := [][]string{nil}
	widths := make([]int, len(table.Columns))
	for _, column := range table.Columns {
		rows[0] = append(rows[0], column.Name)
	}
	if rows = append(rows, table.Rows...); len(rows) == 1 {
		rows = nil
	}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	lines := []string{table.Title}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			width := -widths[i]
			if table.Columns[i].Numeric {
				width = widths[i]
			}
			fmt.Fprintf(&line, "  %*s", width, cell)
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	lines = append(lines, table.Notes...)
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// ChartTable has a row for each x and a column for each curve that is no guide.
func ChartTable(chart protocol.Chart) protocol.Table {
	table := protocol.Table{Title: chart.Title + ": " + chart.YLabel, Columns: Columns("#" + chart.XLabel)}
	rows := map[float64][]string{}
	for _, series := range chart.Series {
		if series.Guide && len(series.Points) > 0 {
			table.Notes = append(table.Notes, describeGuide(chart, series))
			continue
		}
		for _, point := range series.Points {
			if rows[point.X] == nil {
				rows[point.X] = append([]string{Number(point.X)}, make([]string, len(chart.Series))...)
			}
			cell := &rows[point.X][len(table.Columns)]
			if *cell != "" {
				*cell += "; "
			}
			*cell += strings.TrimSpace(Value(point) + " " + point.Note)
		}
		table.Columns = append(table.Columns, Columns("#"+series.Name)...)
	}
	for _, x := range slices.Sorted(maps.Keys(rows)) {
		table.Rows = append(table.Rows, rows[x][:len(table.Columns)])
	}
	return table
}

// describeGuide gives a level guide's height, and where any other ends.
func describeGuide(chart protocol.Chart, guide protocol.Series) string {
	last := guide.Points[len(guide.Points)-1]
	if len(guide.Points) == 2 && guide.Points[0].Y == last.Y {
		return fmt.Sprintf("%s: %s %s", label(guide.Name), Value(last), unitOf(chart.YLabel))
	}
	return describe(chart, guide, last)
}

// ShowChart makes a Display of a chart.
func ShowChart(chart protocol.Chart) protocol.Display {
	table := ChartTable(chart)
	table.Notes = append(table.Notes, chart.Origin)
	return protocol.Display{Text: Text(table), Chart: &chart}
}

// CSV has a line for each point of a chart.
func CSV(chart protocol.Chart) []byte {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	rows := [][]string{{"series", inert(chart.XLabel), inert(chart.YLabel), "low", "high", "note", "origin"}}
	for _, series := range chart.Series {
		for _, point := range series.Points {
			low, high := "", ""
			if hasBand(point) {
				low, high = number(point.Low), number(point.High)
			}
			rows = append(rows, []string{inert(series.Name), number(point.X), number(point.Y), low, high, inert(point.Note), inert(chart.Origin)})
		}
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a Buffer cannot fail
	return text.Bytes()
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if text = printable(text); strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// Time writes seconds to three digits, in the unit that suits them.
func Time(seconds float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds == 0 || math.Abs(seconds) >= 0.9995 {
			return Number(seconds) + " " + unit
		}
		seconds *= 1000
	}
	return Number(seconds) + " ns"
}

// Count writes a number of things, whose noun takes an s in the plural.
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return Number(float64(count)) + " " + noun
}
