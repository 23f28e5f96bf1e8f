package web

import (
	"encoding/base64"
	"html/template"
	"maps"
	"slices"
	"strconv"

	"stride/grader/plot"
	"stride/runtime/protocol"
)

// The largest grid that is shown as a table.
const (
	maxTableRows    = 24
	maxTableColumns = 12
)

// figure is a Display made ready for its template. With nothing else set, Text is shown.
type figure struct {
	Text string
	// Problem is why a chart is shown as text.
	Problem string
	Caption string
	Chart   *chartFigure
	Heat    *heatFigure
	// Table is the figure itself, or the alternative to a picture.
	Table *table
}

type chartFigure struct {
	*protocol.Chart
	Wide template.URL
	// A phone gets a drawing of its own, since a wide one scaled down has unreadable labels.
	Narrow template.Srcset
}

type heatFigure struct {
	Image         template.URL
	Low, High     string
	Gaps          int
	Rows, Columns string
}

// table has headings in its first row and its first column.
type table struct {
	Head []string
	Rows [][]string
}

func figureOf(display protocol.Display) figure {
	switch {
	case display.Chart != nil:
		drawn, err := drawChart(display.Chart)
		if err != nil {
			return figure{Text: display.Text, Problem: err.Error()}
		}
		return figure{Chart: drawn, Table: chartTable(display.Chart)}
	case display.Grid != nil && isRectangle(display.Grid):
		return gridFigure(display.Grid)
	}
	return figure{Text: display.Text}
}

func drawChart(chart *protocol.Chart) (*chartFigure, error) {
	wide, _, err := plot.SVG(*chart, plot.Size{Width: 500, Height: 270})
	if err != nil {
		return nil, err
	}
	narrow, _, err := plot.SVG(*chart, plot.Size{Width: 270, Height: 250})
	return &chartFigure{chart, dataURL("image/svg+xml", wide), template.Srcset(dataURL("image/svg+xml", narrow))}, err
}

func dataURL(kind string, data []byte) template.URL {
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))
}

// chartTable has a row for each x and a column for each curve.
func chartTable(chart *protocol.Chart) *table {
	result := &table{Head: []string{chart.XLabel}}
	rows := map[float64][]string{}
	for i, series := range chart.Series {
		result.Head = append(result.Head, series.Name)
		for _, point := range series.Points {
			if rows[point.X] == nil {
				rows[point.X] = append([]string{plot.Number(point.X)}, make([]string, len(chart.Series))...)
			}
			cell := &rows[point.X][1+i]
			if *cell != "" {
				*cell += "; "
			}
			*cell += plot.Number(point.Y)
		}
	}
	for _, x := range slices.Sorted(maps.Keys(rows)) {
		result.Rows = append(result.Rows, rows[x])
	}
	return result
}

func isRectangle(grid *protocol.Grid) bool {
	ragged := slices.ContainsFunc(grid.Cells, func(row []string) bool { return len(row) != len(grid.Columns) })
	return !ragged && len(grid.Cells) == len(grid.Rows) && len(grid.Rows) > 0 && len(grid.Columns) > 0
}

func gridFigure(grid *protocol.Grid) figure {
	result := figure{Caption: grid.Caption, Table: &table{Head: []string{"index"}}}
	for _, column := range grid.Columns {
		result.Table.Head = append(result.Table.Head, strconv.Itoa(column))
	}
	for i, row := range grid.Cells {
		result.Table.Rows = append(result.Table.Rows, append([]string{strconv.Itoa(grid.Rows[i])}, row...))
	}
	if len(grid.Rows) <= maxTableRows && len(grid.Columns) <= maxTableColumns {
		return result
	}
	// Elements that have no place on a colour scale stay in a table, however large.
	if heat, err := plot.NewHeatMap(*grid); err == nil {
		result.Heat = &heatFigure{
			Image: dataURL("image/png", heat.PNG),
			Low:   strconv.FormatFloat(heat.Low, 'g', 7, 64), High: strconv.FormatFloat(heat.High, 'g', 7, 64),
			Gaps: heat.Gaps,
			Rows: span(grid.Rows), Columns: span(grid.Columns),
		}
	}
	return result
}

// span words the indices that a grid shows along one side.
func span(indices []int) string {
	first, last := indices[0], indices[len(indices)-1]
	text := strconv.Itoa(first)
	if last != first {
		text += " to " + strconv.Itoa(last)
	}
	if last-first+1 != len(indices) {
		text += " (" + strconv.Itoa(len(indices)) + " of them sampled)"
	}
	return text
}
