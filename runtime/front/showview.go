package front

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"stride/runtime/protocol"
)

const (
	maxGridSide     = 64
	maxTableSide    = 10   // in a Display's Text, and for elements that are structs or arrays
	maxShownElement = 1024 // bytes, past which a View is only described
	maxCellText     = 80
)

// viewType is a View, a const View or an atomic View of par.
type viewType struct {
	rank     int
	element  types.Type
	readOnly bool
}

func asView(t types.Type) (view viewType, ok bool) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != parPath {
		return view, false
	}
	kind, digit, _ := strings.Cut(named.Obj().Name(), "View")
	rank, err := strconv.Atoi(digit)
	if err != nil || !slices.Contains([]string{"", "Const", "Atomic"}, kind) {
		return view, false
	}
	return viewType{rank, named.TypeArgs().At(0), kind == "Const"}, true
}

// side is the most rows, and the most columns, that are shown.
func (v viewType) side() int {
	if _, isBasic := v.element.Underlying().(*types.Basic); isBasic {
		return maxGridSide
	}
	if (byteSizes{}).of(v.element) > maxShownElement {
		return 0
	}
	return maxTableSide
}

// showSource gives a line with the numbers of rows and columns, a line for each element shown, and then the caption.
func (v viewType) showSource() string {
	extents, indices := "1, 1", []string{}
	switch {
	case v.rank == 1:
		extents, indices = "1, v0.Extent(0)", []string{"column"}
	case v.rank > 1:
		extents, indices = "v0.Extent(0), v0.Extent(1)", []string{"row", "column", "0", "0", "0", "0"}[:v.rank]
	}
	// Numbers are shown as numbers, whatever their type's String method says, so that they can be drawn.
	cell, format := fmt.Sprintf("v0.At(%s)", strings.Join(indices, ", ")), "%v"
	if basic, isBasic := v.element.Underlying().(*types.Basic); isBasic && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0 {
		cell = fmt.Sprintf("%s(%s)", basic, cell)
	} else {
		cell, format = fmt.Sprintf("fmt.Sprint(%s)", cell), "%q"
	}
	return fmt.Sprintf(`rows, columns := %s
		if !v0.IsAllocated() || v0.Size() == 0 { rows, columns = 0, 0 }
		n, m := min(rows, %d), min(columns, %[2]d)
		text = fmt.Sprintln(rows, columns)
		for i := range n {
			line := ""
			for j := range m {
				row, column := (rows-1)*i/max(1, n-1), (columns-1)*j/max(1, m-1)
				_, _ = row, column
				line += fmt.Sprintf("%s\n", %s)
			}
			text += line
		}
		text += v0.String()`, extents, v.side(), format, cell)
}

func (v viewType) display(shown string) *protocol.Display {
	lines := strings.Split(shown, "\n")
	caption, cells := shorten(lines[len(lines)-1], maxMessage), lines[1:len(lines)-1]
	for i, cell := range cells {
		unquoted, _ := strconv.Unquote(cell) // which a number is not
		cells[i] = shorten(strings.Join(strings.Fields(cmp.Or(unquoted, cell)), " "), maxCellText)
	}
	switch {
	case len(cells) == 0:
		return &protocol.Display{Text: caption}
	case v.rank == 0:
		return &protocol.Display{Text: caption + ": " + cells[0]}
	case v.rank == 3:
		caption += ", at index 0 of dimension 2"
	case v.rank > 3:
		caption += fmt.Sprintf(", at index 0 of dimensions 2 to %d", v.rank-1)
	}
	var rows, columns int
	_, _ = fmt.Sscan(lines[0], &rows, &columns) // showSource printed both
	if len(cells) < rows*columns {
		caption += ", sampled"
	}
	grid := &protocol.Grid{Caption: caption, Rows: spaced(rows, v.side()), Columns: spaced(columns, v.side())}
	grid.Cells = slices.Collect(slices.Chunk(cells, len(grid.Columns)))
	return &protocol.Display{Text: caption + tableOf(grid, v.rank > 1), Grid: grid}
}

func tableOf(grid *protocol.Grid, labelRows bool) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	shownColumns := spaced(len(grid.Columns), maxTableSide)
	line := func(label string, cell func(j int) string) {
		for _, j := range shownColumns {
			label += "\t" + cell(j)
		}
		_, _ = fmt.Fprint(table, "\n", label, "\t") // a strings.Builder cannot fail
	}
	line("", func(j int) string { return fmt.Sprintf("[%d]", grid.Columns[j]) })
	for _, i := range spaced(len(grid.Rows), maxTableSide) {
		label := ""
		if labelRows {
			label = fmt.Sprintf("[%d]", grid.Rows[i])
		}
		line(label, func(j int) string { return grid.Cells[i][j] })
	}
	_, _ = fmt.Fprintln(table)
	_ = table.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}

// spaced picks at most so many of the indices below n, evenly and with both ends, as showSource does.
func spaced(n, most int) []int {
	indices := make([]int, min(n, most))
	for k := range indices {
		indices[k] = (n - 1) * k / max(1, len(indices)-1)
	}
	return indices
}
