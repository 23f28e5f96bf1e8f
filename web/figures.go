package web

import (
	"encoding/base64"
	"html/template"
	"slices"
	"strconv"

	"stride/grader/explain"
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
	Table *protocol.Table
	// Listing says that Table is a tool's, with its own title, and not a View's elements.
	Listing  bool
	Files    []download
	Progress *protocol.Progress
}

type download struct {
	Name, Title string
	Address     template.URL
}

type heatFigure struct {
	Image         template.URL
	Low, High     string
	Gaps          int
	Rows, Columns string
}

func figureFuncs() template.FuncMap {
	return template.FuncMap{"figure": figureOf, "peaks": explain.Peaks}
}

func figureOf(display protocol.Display) figure {
	result := figure{Text: display.Text, Progress: display.Progress}
	for _, file := range display.Files {
		// Whatever a file holds, a browser is only to save it.
		result.Files = append(result.Files, download{file.Name, file.Title, dataURL("application/octet-stream", []byte(file.Text))})
	}
	switch {
	case display.Chart != nil:
		var err error
		if result.Chart, err = drawChart(display.Chart, display.Progress == nil); err != nil {
			result.Problem = err.Error()
		} else {
			result.Table = new(plot.ChartTable(*display.Chart))
		}
	case display.Grid != nil && isRectangle(display.Grid):
		return gridFigure(display.Grid)
	case display.Table != nil && !ragged(display.Table.Rows, len(display.Table.Columns)):
		result.Table, result.Listing = display.Table, true
	}
	return result
}

func dataURL(kind string, data []byte) template.URL {
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))
}

func ragged(rows [][]string, columns int) bool {
	return slices.ContainsFunc(rows, func(row []string) bool { return len(row) != columns })
}

func isRectangle(grid *protocol.Grid) bool {
	return !ragged(grid.Cells, len(grid.Columns)) && len(grid.Cells) == len(grid.Rows) && len(grid.Rows) > 0 && len(grid.Columns) > 0
}

func gridFigure(grid *protocol.Grid) figure {
	result := figure{Caption: grid.Caption, Table: &protocol.Table{Columns: plot.Columns("#index")}}
	for _, column := range grid.Columns {
		result.Table.Columns = append(result.Table.Columns, plot.Columns("#"+strconv.Itoa(column))...)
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
