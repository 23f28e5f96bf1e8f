package sweep

import (
	"fmt"
	"slices"
	"strconv"

	"stride/grader/plot"
	"stride/grader/results"
	"stride/runtime/protocol"
)

// column is a figure of a test, in words. It is empty if the test lacks that figure.
type column struct {
	heading string
	of      func(*results.Test) string
}

func columns() []column {
	median := func(figure string, word func(float64) string) func(*results.Test) string {
		return func(test *results.Test) string {
			if values := test.Values(figure); values != nil {
				return word(values.Median())
			}
			return ""
		}
	}
	rate := func(x float64) string { return plot.Number(billions(x)) }
	return []column{
		{"#time", median(results.RealTime, plot.Time)},
		{"#±", func(test *results.Test) string {
			if times := test.Values(results.RealTime); len(times) > 1 {
				return fmt.Sprintf("%.1f%%", 100*times.Uncertainty())
			}
			return ""
		}},
		{"#GB/s", median(results.BytesPerSecond, rate)},
		{"#GFLOP/s", median(results.FlopsPerSecond, rate)},
		{"#pages migrated", median(results.PagesMigrated, plot.Number)},
		{"#repeats", func(test *results.Test) string { return strconv.Itoa(len(test.Repeats)) }},
		{"error", func(test *results.Test) string { return test.Error }},
	}
}

// Table has a row for each test.
func Table(file *results.File) protocol.Table {
	table := protocol.Table{Title: "Sweep of " + file.Name, Columns: plot.Columns("test")}
	for _, test := range file.Tests {
		table.Rows = append(table.Rows, []string{test.Name})
	}
	for _, c := range columns() {
		if !slices.ContainsFunc(file.Tests, func(test *results.Test) bool { return c.of(test) != "" }) {
			continue
		}
		table.Columns = append(table.Columns, plot.Columns(c.heading)...)
		for i, test := range file.Tests {
			table.Rows[i] = append(table.Rows[i], c.of(test))
		}
		if c.heading == "#±" {
			table.Notes = append(table.Notes, "Figures are medians of repeats; ± is the 95% interval of the mean time.")
		}
	}
	for _, space := range protocol.Spaces() {
		if bandwidth := file.Context.Number(ceilingKey(results.BytesPerSecond, space)); bandwidth > 0 {
			table.Notes = append(table.Notes, fmt.Sprintf("Measured limits of %s: %s GB/s from memory (caches give more), and %s GFLOP/s.",
				space, plot.Number(billions(bandwidth)), plot.Number(billions(file.Context.Number(ceilingKey(results.FlopsPerSecond, space))))))
		}
	}
	if slices.ContainsFunc(file.Tests, func(test *results.Test) bool { return test.Crowded(file.Context) }) {
		table.Notes = append(table.Notes, "Other programs were competing for the processors, so these figures are too low.")
	}
	return table
}

// Line gives a test's main figures in a few words.
func Line(test *results.Test) string {
	line := test.Name + ":"
	for _, c := range columns() {
		switch text := c.of(test); {
		case text == "" || c.heading == "#repeats" || c.heading == "#±":
		case c.heading == "#time" || c.heading == "error":
			line += "  " + text
		default:
			line += "  " + text + " " + c.heading[1:]
		}
	}
	return plot.Text(protocol.Table{Title: line})
}
