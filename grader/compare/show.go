package compare

import (
	"fmt"
	"strconv"

	"stride/grader/plot"
	"stride/grader/results"
	"stride/runtime/protocol"
)

// Displays show a report, on a terminal or a page.
func (r *Report) Displays() []protocol.Display {
	tests := protocol.Table{
		Title:   fmt.Sprintf("Mean %s, from %s to %s", r.Metric, r.Old, r.New),
		Columns: plot.Columns("test", "#old", "#new", "#change", "verdict", "#p", "#repeats"),
	}
	for _, test := range r.Tests {
		p := "-"
		if test.P != nil && *test.P < 0.001 {
			p = "<0.001"
		} else if test.P != nil {
			p = fmt.Sprintf("%.3f", *test.P)
		}
		tests.Rows = append(tests.Rows, []string{
			test.Name, r.amount(test.Old), r.amount(test.New), percent(test.Percent), string(test.Verdict), p,
			fmt.Sprintf("%d+%d", test.Old.Repeats, test.New.Repeats),
		})
	}
	for _, list := range []struct {
		lead  string
		items []string
	}{{"Only in " + r.Old + ": ", r.OnlyOld}, {"Only in " + r.New + ": ", r.OnlyNew}, {"Failed: ", r.Failed}} {
		for _, item := range list.items {
			tests.Notes = append(tests.Notes, list.lead+item)
		}
	}

	groups := protocol.Table{
		Title:   "By group",
		Columns: plot.Columns("group", "#tests", "#improved", "#regressed", "#no change", "#undecided", "#mean", "#geometric mean"),
	}
	for _, s := range r.Groups {
		row := []string{s.Group}
		for _, count := range []int{s.Tests, s.Improved, s.Regressed, s.Unchanged, s.Undecided} {
			row = append(row, strconv.Itoa(count))
		}
		groups.Rows = append(groups.Rows, append(row, percent(s.MeanPercent), percent(s.GeomeanPercent)))
	}
	all := r.Overall
	groups.Notes = []string{
		fmt.Sprintf("Of %s: %d improved, %d regressed, %d unchanged, %d undecided. By the means alone, %d better and %d worse.",
			plot.Count(all.Tests, "test"), all.Improved, all.Regressed, all.Unchanged, all.Undecided, all.Better, all.Worse),
		fmt.Sprintf("Mean change %s, geometric mean %s.", percent(all.MeanPercent), percent(all.GeomeanPercent)),
	}
	return []protocol.Display{plot.ShowTable(tests), plot.ShowTable(groups)}
}

func percent(value *float64) string {
	if value == nil {
		return "undefined"
	}
	return fmt.Sprintf("%+.1f%%", *value)
}

func (r *Report) amount(side Side) string {
	text := plot.Number(side.Mean)
	if r.Metric == results.RealTime || r.Metric == results.CPUTime {
		text = plot.Time(side.Mean)
	}
	if side.Repeats > 1 {
		text += fmt.Sprintf(" ±%.0f%%", 100*side.values.Uncertainty())
	}
	return text
}
