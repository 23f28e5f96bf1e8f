package front

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"golang.org/x/tools/go/types/typeutil"

	"stride/runtime/protocol"
)

const (
	maxGridSide     = 64
	maxTableSide    = 10 // in a Display's Text
	maxElements     = 100
	maxDisplayBytes = 16 << 10
)

// findLast notes a last expression. Unless it is a call, which may have any
// number of results, it becomes an assignment, which gives it its default type.
func (c *Cell) findLast(statements []ast.Stmt) {
	if len(statements) == 0 {
		return
	}
	last, ok := statements[len(statements)-1].(*ast.ExprStmt)
	if !ok {
		return
	}
	c.last = last.X
	if _, isCall := ast.Unparen(last.X).(*ast.CallExpr); !isCall {
		statements[len(statements)-1] = assign([]ast.Expr{&ast.Ident{NamePos: last.Pos(), Name: "_"}}, last.X)
	}
}

// keepLast gives the statement that saves the values of the last expression, if they are worth showing.
func (c *Cell) keepLast(statement ast.Stmt) ast.Stmt {
	results := valuesOf(c.info.TypeOf(c.last))
	if len(results) == 0 {
		return statement
	}
	var targets []ast.Expr
	for i, t := range results {
		if c.quiet || c.isNoise() {
			targets = append(targets, ast.NewIdent("_"))
			continue
		}
		c.values = append(c.values, types.NewVar(c.last.Pos(), c.pkg, fmt.Sprint("cell$value", i), t))
		targets = append(targets, use(c.info, c.values[i]))
	}
	return assign(targets, c.last)
}

// isNoise reports whether the last expression is a call made for its effect, whose results only count things.
func (c *Cell) isNoise() bool {
	call, ok := ast.Unparen(c.last).(*ast.CallExpr)
	if !ok {
		return false
	}
	switch callee := typeutil.Callee(c.info, call).(type) {
	case *types.Builtin:
		return callee.Name() == "copy"
	case *types.Func:
		return callee.Pkg() != nil && callee.Pkg().Path() != "main" && slices.ContainsFunc(
			[]string{"Print", "Fprint", "Write", "Sscan", "Fscan"}, func(prefix string) bool { return strings.HasPrefix(callee.Name(), prefix) })
	}
	return false
}

// viewRank is the rank of the View that the cell shows, or 0.
func (c *Cell) viewRank() int {
	if len(c.values) != 1 {
		return 0
	}
	return ViewRank(c.values[0].Type())
}

// showSource writes the body of a function that describes the values v0, v1 and so on.
// It is Go, run like the cell, so that a learner's String method has its say.
func (c *Cell) showSource() string {
	if rank := c.viewRank(); rank > 0 {
		element := types.Unalias(c.values[0].Type()).(*types.Named).TypeArgs().At(0).Underlying()
		row, column := "", "(v0.Extent(0)-1)*j/max(1, m-1)"
		extents := "1, v0.Extent(0)"
		if rank > 1 {
			row, column = "(v0.Extent(0)-1)*i/max(1, n-1), ", "(v0.Extent(1)-1)*j/max(1, m-1)"+strings.Repeat(", 0", rank-2)
			extents = "v0.Extent(0), v0.Extent(1)"
		}
		return fmt.Sprintf(`rows, columns := %s
			if v0.Size() == 0 { rows, columns = 0, 0 }
			n, m := min(rows, %d), min(columns, %[2]d)
			cells := make([]%s, n*m)
			for i := range n { for j := range m { cells[i*m+j] = %[3]s(v0.At(%s%s)) } }
			text = fmt.Sprintln(rows, columns, cells) + v0.String()`, extents, maxGridSide, element, row, column)
	}
	var source strings.Builder
	for i, value := range c.values {
		format := `text += " " + fmt.Sprint(v%d)`
		switch t := value.Type().Underlying().(type) {
		case *types.Signature:
			format = "text += " + strings.ReplaceAll(strconv.Quote(" "+types.TypeString(value.Type(), qualifier)), "%", "%%") + "; _ = v%d"
		case *types.Slice, *types.Array:
			if types.NewMethodSet(value.Type()).Len() == 0 {
				format = `if n, most := len(v%[1]d), ` + strconv.Itoa(maxElements) + `; n > most {
					head := fmt.Sprint(v%[1]d[:most])
					text += fmt.Sprint(" ", head[:len(head)-1], " …] (", n, " elements)")
				} else { text += " " + fmt.Sprint(v%[1]d) }`
			}
		case *types.Interface:
			if t == types.Universe.Lookup("error").Type().Underlying() {
				format = `if v%[1]d != nil { text += " " + fmt.Sprint(v%[1]d) }`
			}
		}
		fmt.Fprintf(&source, format+"\n", i)
	}
	return source.String()
}

// checkShow is a fourth stage, for source of our own.
func (c *Cell) checkShow() (*ast.FuncDecl, error) {
	s, pkg := c.session, newPackage()
	for i, value := range c.values {
		alias := types.NewVar(token.NoPos, pkg, fmt.Sprint("v", i), value.Type())
		pkg.Scope().Insert(alias)
		c.standsFor[alias] = value
	}
	source := `package main; import "fmt"; func show() (text string) {` + c.showSource() + "\nreturn }"
	file, err := parser.ParseFile(s.fset, "show.go", source, parser.SkipObjectResolution)
	if err == nil {
		config := newConfig(s)
		config.DisableUnusedImportCheck = true
		err = types.NewChecker(config, s.fset, pkg, c.info).Files([]*ast.File{file})
	}
	if err != nil {
		return nil, fmt.Errorf("showing a cell's value: %w", err)
	}
	return file.Decls[1].(*ast.FuncDecl), nil
}

// Shows reports whether a cell with the given Progress has a value for Show.
func (c *Cell) Shows(progress int) bool { return c.Show != nil && int64(progress) == c.steps }

// Display turns what Show returned into a display, or nil if there is nothing to see.
func (c *Cell) Display(shown string) *protocol.Display {
	if rank := c.viewRank(); rank > 0 {
		return displayView(rank, shown)
	}
	switch shown {
	case "":
		return nil
	case " ":
		return &protocol.Display{Text: `""`}
	}
	return &protocol.Display{Text: shorten(shown[1:], maxDisplayBytes)}
}

func displayView(rank int, shown string) *protocol.Display {
	numbers, caption, _ := strings.Cut(shown, "\n")
	caption = shorten(caption, maxMessage)
	cells := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(numbers))
	rows, _ := strconv.Atoi(cells[0]) // showSource printed both
	columns, _ := strconv.Atoi(cells[1])
	if cells = cells[2:]; len(cells) == 0 {
		return &protocol.Display{Text: caption}
	}
	if rank == 3 {
		caption += ", at index 0 of dimension 2"
	}
	if len(cells) < rows*columns {
		caption += ", sampled"
	}
	grid := &protocol.Grid{Caption: caption, Rows: spaced(rows, maxGridSide), Columns: spaced(columns, maxGridSide)}
	grid.Cells = slices.Collect(slices.Chunk(cells, len(grid.Columns)))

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
		if rank > 1 {
			label = fmt.Sprintf("[%d]", grid.Rows[i])
		}
		line(label, func(j int) string { return grid.Cells[i][j] })
	}
	_, _ = fmt.Fprintln(table)
	_ = table.Flush()
	return &protocol.Display{Text: caption + strings.TrimSuffix(text.String(), "\n"), Grid: grid}
}

// spaced picks at most so many of the indices below n, evenly and with both ends, as showSource does.
func spaced(n, most int) []int {
	indices := make([]int, min(n, most))
	for k := range indices {
		indices[k] = (n - 1) * k / max(1, len(indices)-1)
	}
	return indices
}
